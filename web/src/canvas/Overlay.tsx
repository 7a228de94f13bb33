import type { ReactNode } from "react";
import { useCamera } from "./camera";
import { arrowhead, centreOf } from "./geometry";
import { connectorRadius, handlesOf } from "./hits";
import { pointsOf } from "./near/connections";
import classes from "./overlay.module.css";
import { useStage } from "./stage";
import { useCanvas } from "./store";

/** The handles, and what a drag shows. They keep their size at any zoom. */
export function Overlay(): ReactNode {
  const { scene, sketch, hover = "", onHandle } = useStage();
  const selection = useCanvas(({ selection }) => selection);
  const zoom = useCamera(({ zoom }) => zoom);
  const hovered = sketch ? undefined : scene.shapes.get(hover);
  const radius = hovered ? connectorRadius(hovered, zoom) : 0;
  const centre = hovered && centreOf(hovered.box);
  return (
    <>
      <svg className={classes.overlay} strokeWidth={1.5 / zoom} aria-hidden="true">
        {sketch?.marquee && <rect className={classes.marquee} {...sketch.marquee} />}
        {sketch?.line && (
          <g className={classes.draft} strokeWidth={2 / zoom} strokeDasharray={sketch.target ? undefined : 6 / zoom}>
            <polyline points={pointsOf(sketch.line)} />
            <polygon points={pointsOf(arrowhead(sketch.line, 13 / zoom))} />
          </g>
        )}
        {centre && radius > 0 && (
          <g
            className={classes.connector}
            data-active={onHandle || undefined}
            transform={`translate(${centre.x} ${centre.y}) scale(${radius / 14})`}
          >
            <circle r={13} />
            <path d="M-6 0H6M1 -5L6 0L1 5" />
          </g>
        )}
        {!sketch?.line &&
          handlesOf(scene, selection).map((handle) => (
            <circle
              key={handle.part === "bend" ? handle.index : handle.part}
              className={classes.handle}
              data-handle={handle.part}
              cx={handle.at.x}
              cy={handle.at.y}
              r={5 / zoom}
            />
          ))}
      </svg>
      {sketch?.hint && (
        <div className={classes.hint} role="status" style={{ left: sketch.hint.at.x, top: sketch.hint.at.y, scale: 1 / zoom }}>
          <span>{sketch.hint.text}</span>
        </div>
      )}
    </>
  );
}
