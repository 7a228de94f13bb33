import { useViewportSize } from "@mantine/hooks";
import { IconFocusCentered, IconZoomIn, IconZoomOut } from "@tabler/icons-react";
import { ReactFlow, ReactFlowProvider, useReactFlow, ViewportPortal } from "@xyflow/react";
import "@xyflow/react/dist/base.css";
import { type FocusEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { IconButton } from "../ui/IconButton";
import { Drawing, type DrawingProps } from "./Drawing";
import type { Placed } from "./layout";
import classes from "./provenance.module.css";

const readableZoom = 0.8;
const leastZoom = 0.05;

/** The drawing in a frame that pans and zooms. */
export function LineageGraph(props: DrawingProps): ReactNode {
  return (
    <ReactFlowProvider>
      <Frame {...props} />
    </ReactFlowProvider>
  );
}

/** The offset that centres a drawing that fits, or else brings a point of it as near the middle as leaves no gap. */
function offset(room: number, size: number, point: number): number {
  return size <= room ? (room - size) / 2 : Math.min(0, Math.max(room - size, room / 2 - point));
}

function Frame(props: DrawingProps): ReactNode {
  const { layout, selected } = props;
  const flow = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const viewport = useViewportSize();
  const [ready, setReady] = useState(false);

  const show = (around: Placed | undefined, zoomOf: (fitting: number) => number) => {
    const { clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
    const zoom = zoomOf(Math.min(1, clientWidth / layout.width, clientHeight / layout.height));
    const [x, y] = around ? [around.x + around.width / 2, around.y] : [layout.width / 2, 0];
    void flow.setViewport({
      x: offset(clientWidth, layout.width * zoom, x * zoom),
      y: offset(clientHeight, layout.height * zoom, y * zoom),
      zoom,
    });
  };
  // The view moves only when the drawing or the window changes size.
  useEffect(() => {
    const around = layout.boxes.find(({ box }) => box.id === selected);
    if (ready) show(around, (fitting) => Math.max(fitting, readableZoom));
  }, [ready, layout.width, layout.height, viewport.width, viewport.height]);

  const reveal = (placed: Placed, { currentTarget }: FocusEvent) => {
    const corner = flow.flowToScreenPosition(placed);
    const { left = 0, right = 0, top = 0, bottom = 0 } = frame.current?.getBoundingClientRect() ?? {};
    const zoom = flow.getZoom();
    const inSight =
      corner.x >= left && corner.y >= top && corner.x + placed.width * zoom <= right && corner.y + placed.height * zoom <= bottom;
    if (!inSight && currentTarget.matches(":focus-visible")) show(placed, () => zoom);
  };

  return (
    <div ref={frame} className={classes.frame}>
      <ReactFlow
        onInit={() => setReady(true)}
        minZoom={leastZoom}
        panOnScroll
        zoomOnDoubleClick={false}
        proOptions={{ hideAttribution: true }}
      >
        <ViewportPortal>
          <Drawing {...props} onFocus={reveal} />
        </ViewportPortal>
      </ReactFlow>
      <div className={classes.zoom}>
        <IconButton label="Zoom in" icon={IconZoomIn} onClick={() => flow.zoomIn()} />
        <IconButton label="Zoom out" icon={IconZoomOut} onClick={() => flow.zoomOut()} />
        <IconButton
          label="Fit"
          icon={IconFocusCentered}
          onClick={() => show(undefined, (fitting) => Math.max(fitting, leastZoom))}
        />
      </div>
    </div>
  );
}
