import { type PointerEvent, type ReactNode, useEffect, useRef } from "react";
import { liveStatuses, useLive } from "../live/store";
import { centreOn, isMoving, sight, useCamera } from "./camera";
import { labelColours } from "./colours";
import { scaled } from "./far/paint";
import { onRestyle, Pen } from "./far/pen";
import { centreOf, grown } from "./geometry";
import { isLabel, isLink } from "./scene";
import { useStage } from "./stage";
import classes from "./surface.module.css";
import { centredOn, type Viewport } from "./viewport";

const size = { width: 192, height: 112 };
const margin = 8;
/** A drag changes the scene at each frame, and the map need not keep up. */
const repaintMs = 200;

function mapView(): Viewport {
  const { bounds } = useStage.getState().scene;
  const zoom = Math.min(0.1, (size.width - 2 * margin) / bounds.width, (size.height - 2 * margin) / bounds.height);
  return centredOn(centreOf(bounds), zoom, size);
}

function paintMap(canvas: HTMLCanvasElement, pen: Pen): void {
  const { x, y, zoom } = mapView();
  pen.begin(canvas, { x: -x, y: -y, ...size }, "var(--surface)");
  const troubled = [];
  for (const item of useStage.getState().scene.items) {
    const status = liveStatuses.get(item.id);
    if (status?.bottleneck || status?.bulletinLevel === "ERROR") troubled.push(item);
    else if (isLabel(item)) pen.box(scaled(item.box, zoom), labelColours(item.shape, pen.dark).fill);
    else if (!isLink(item)) pen.box(scaled(item.box, zoom), "var(--line-strong)");
  }
  for (const { box } of troubled) pen.box(grown(scaled(box, zoom), 1), "var(--danger)");
}

/** The whole group in small, with the part that is in sight. A press moves the view there. */
export function Minimap(): ReactNode {
  const [canvas, frame] = [useRef<HTMLCanvasElement>(null), useRef<HTMLDivElement>(null)];
  useEffect(() => {
    const [map, marker] = [canvas.current, frame.current];
    if (!map || !marker) return;
    let pen = new Pen(map);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const mark = () => {
      const { x, y, zoom } = mapView();
      const box = scaled(sight(), zoom);
      Object.assign(marker.style, {
        transform: `translate(${box.x + x}px, ${box.y + y}px)`,
        width: `${box.width}px`,
        height: `${box.height}px`,
      });
    };
    const repaint = () => {
      timer = undefined;
      paintMap(map, pen);
      mark();
    };
    const schedule = () => {
      timer ??= setTimeout(repaint, repaintMs);
    };
    repaint();
    const stops = [
      useCamera.subscribe(mark),
      useStage.subscribe((now, before) => now.scene !== before.scene && schedule()),
      useLive.subscribe(() => isMoving() || schedule()),
      onRestyle(() => {
        pen = new Pen(map);
        paintMap(map, pen);
      }),
    ];
    return () => {
      clearTimeout(timer);
      for (const stop of stops) stop();
    };
  }, [canvas, frame]);

  const goThere = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent) => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { left, top } = currentTarget.getBoundingClientRect();
    const { x, y, zoom } = mapView();
    centreOn({ x: (clientX - left - x) / zoom, y: (clientY - top - y) / zoom });
  };
  return (
    <div
      className={classes.minimap}
      style={size}
      role="img"
      aria-label="Minimap"
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        goThere(event);
      }}
      onPointerMove={goThere}
    >
      <canvas ref={canvas} style={size} />
      <div ref={frame} />
    </div>
  );
}
