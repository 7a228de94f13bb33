import { PanOnScrollMode, type PanZoomInstance, type Viewport, XYPanZoom } from "@xyflow/system";

export type PanZoom = PanZoomInstance;

/** While a pane has this class, a finger on it does not pan. */
export const noPanClass = "no-pan";

interface Options {
  viewport: Viewport;
  leastZoom: number;
  mostZoom: number;
  /** Makes it move as a document does: the wheel pans, and zooms only with Ctrl. A drag with the mouse pans too. */
  scrolls?: boolean;
  onMove: (viewport: Viewport) => void;
}

/** Turns the wheel and fingers on a pane into viewports. It draws nothing. */
export function attachPanZoom(pane: HTMLElement, { viewport, leastZoom, mostZoom, scrolls = false, onMove }: Options): PanZoom {
  const panZoom = XYPanZoom({
    domNode: pane,
    minZoom: leastZoom,
    maxZoom: mostZoom,
    viewport,
    translateExtent: [
      [-Infinity, -Infinity],
      [Infinity, Infinity],
    ],
    onDraggingChange: () => {},
  });
  panZoom.update({
    onTransformChange: ([x, y, zoom]) => onMove({ x, y, zoom }),
    panOnDrag: scrolls || [],
    paneDragThreshold: scrolls ? 3 : 0,
    zoomOnScroll: true,
    zoomOnPinch: true,
    preventScrolling: true,
    zoomOnDoubleClick: false,
    panOnScroll: scrolls,
    panOnScrollMode: PanOnScrollMode.Free,
    panOnScrollSpeed: 0.5,
    zoomActivationKeyPressed: false,
    userSelectionActive: false,
    connectionInProgress: false,
    noPanClassName: noPanClass,
    noWheelClassName: "no-wheel",
    lib: "react",
  });
  return panZoom;
}
