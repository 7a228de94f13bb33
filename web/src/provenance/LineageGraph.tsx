import { useViewportSize } from "@mantine/hooks";
import { IconMaximize, IconMinus, IconPlus } from "@tabler/icons-react";
import { type FocusEvent, type ReactNode, useEffectEvent, useLayoutEffect, useRef } from "react";
import { IconButton } from "../ui/IconButton";
import { attachPanZoom, type PanZoom } from "../ui/panZoom";
import { Drawing, type DrawingProps } from "./Drawing";
import type { Placed } from "./layout";
import classes from "./provenance.module.css";

const [leastZoom, readableZoom, mostZoom] = [0.05, 0.8, 2];
const zoomStep = 1.2;

/** The offset that centres a drawing that fits, or else brings a point of it as near the middle as leaves no gap. */
function offset(room: number, size: number, point: number): number {
  return size <= room ? (room - size) / 2 : Math.min(0, Math.max(room - size, room / 2 - point));
}

/** The drawing in a frame that pans and zooms. */
export function LineageGraph(props: DrawingProps): ReactNode {
  const { layout, selected } = props;
  const pane = useRef<HTMLDivElement>(null);
  const sheet = useRef<HTMLDivElement>(null);
  const panZoom = useRef<PanZoom>(undefined);
  const screen = useViewportSize();

  useLayoutEffect(() => {
    if (!pane.current) return;
    panZoom.current = attachPanZoom(pane.current, {
      viewport: { x: 0, y: 0, zoom: 1 },
      leastZoom,
      mostZoom,
      scrolls: true,
      onMove: ({ x, y, zoom }) => sheet.current?.style.setProperty("transform", `translate(${x}px, ${y}px) scale(${zoom})`),
    });
    return panZoom.current.destroy;
  }, []);

  const show = (around: Placed | undefined, zoomOf: (fitting: number) => number) => {
    const { clientWidth = 0, clientHeight = 0 } = pane.current ?? {};
    const zoom = zoomOf(Math.min(1, clientWidth / layout.width, clientHeight / layout.height));
    const [x, y] = around ? [around.x + around.width / 2, around.y] : [layout.width / 2, 0];
    void panZoom.current?.setViewport({
      x: offset(clientWidth, layout.width * zoom, x * zoom),
      y: offset(clientHeight, layout.height * zoom, y * zoom),
      zoom,
    });
  };
  const showSelected = useEffectEvent(() => {
    const around = layout.boxes.find(({ box }) => box.id === selected);
    show(around, (fitting) => Math.max(fitting, readableZoom));
  });
  // The view moves only when the drawing or the window changes size.
  useLayoutEffect(() => showSelected(), [layout.width, layout.height, screen.width, screen.height]);

  const reveal = (placed: Placed, { currentTarget }: FocusEvent) => {
    const box = currentTarget.getBoundingClientRect();
    const { left = 0, right = 0, top = 0, bottom = 0 } = pane.current?.getBoundingClientRect() ?? {};
    const inSight = box.left >= left && box.top >= top && box.right <= right && box.bottom <= bottom;
    if (!inSight && currentTarget.matches(":focus-visible")) show(placed, () => panZoom.current?.getViewport().zoom ?? 1);
  };

  return (
    <div className={classes.frame}>
      <div ref={pane} className={classes.pane}>
        <div ref={sheet} className={classes.sheet}>
          <Drawing {...props} onFocus={reveal} />
        </div>
      </div>
      <div className={classes.zoom}>
        <IconButton label="Zoom in" icon={IconPlus} onClick={() => panZoom.current?.scaleBy(zoomStep)} />
        <IconButton label="Zoom out" icon={IconMinus} onClick={() => panZoom.current?.scaleBy(1 / zoomStep)} />
        <IconButton label="Fit" icon={IconMaximize} onClick={() => show(undefined, (fitting) => Math.max(fitting, leastZoom))} />
      </div>
    </div>
  );
}
