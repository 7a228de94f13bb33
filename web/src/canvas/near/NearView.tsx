import { useReducedMotion } from "@mantine/hooks";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import { isMoving, isNear, useCamera } from "../camera";
import { type Box, grown, overlaps } from "../geometry";
import { isLabel, isLink, isSmall, type Scene } from "../scene";
import { useStage } from "../stage";
import { useCanvas } from "../store";
import { sightOf } from "../viewport";
import { Line, Tag } from "./connections";
import classes from "./connections.module.css";
import { ShapeView } from "./shapes";

/** What is mounted follows the view in steps of this many units, so a pan mounts a little now and then. */
const step = 320;

const beadsStepMs = 125;
/** With more lines than this to redraw, the beads stand still. */
const mostMovingLines = 60;

/** The part of the flow to mount, or none from afar. */
function useRegion(): Box | undefined {
  return useCamera(
    useShallow((camera) => {
      if (!isNear()) return undefined;
      const { x, y, width, height } = grown(sightOf(camera), step / 4);
      const whole = (length: number) => (Math.ceil(length / step) + 1) * step;
      return { x: Math.floor(x / step) * step, y: Math.floor(y / step) * step, width: whole(width), height: whole(height) };
    }),
  );
}

function Lines({ scene, region }: { scene: Scene; region: Box }): ReactNode {
  const lines = useRef<SVGSVGElement>(null);
  const still = useReducedMotion();
  // A CSS animation would repaint at each frame, and without a GPU that takes a core.
  useEffect(() => {
    if (still) return;
    let travelled = 0;
    const timer = setInterval(() => {
      const count = isMoving() ? 0 : (lines.current?.querySelectorAll("[data-beads]").length ?? 0);
      if (count === 0 || count > mostMovingLines) return;
      travelled = (travelled + 3) % 18;
      lines.current?.setAttribute("stroke-dashoffset", String(-travelled));
    }, beadsStepMs);
    return () => clearInterval(timer);
  }, [still]);
  return (
    <svg ref={lines} className={classes.lines} aria-hidden="true">
      {[...scene.links.values()]
        .map((item) => overlaps(item.extent, region) && <Line key={item.id} item={item} />)
        .filter(Boolean)}
    </svg>
  );
}

/** Makes the layer opaque, in place of the grid. Without a GPU, blending a screenful takes nearly half of each frame. */
function Ground({ box: { x, y, width, height } }: { box: Box }): ReactNode {
  return <div className={classes.ground} style={{ left: x, top: y, width, height }} />;
}

/** The components as elements of the page: those in sight, and one that is selected, which may have the focus. */
export function NearView(): ReactNode {
  const scene = useStage(({ scene }) => scene);
  const region = useRegion();
  const kept = useCanvas(({ selection }) => (selection.size === 1 ? [...selection][0] : undefined));
  const items = useMemo(() => {
    // At any zoom, for the keyboard and for screen readers.
    if (isSmall(scene)) return scene.items;
    return scene.items.filter(({ id, box }) => id === kept || (region && overlaps(box, region)));
  }, [scene, region, kept]);
  return (
    <div className={region ? undefined : classes.covered}>
      {region && !isSmall(scene) && <Ground box={grown(scene.bounds, 512)} />}
      {items.filter(isLabel).map((item) => (
        <ShapeView key={item.id} item={item} />
      ))}
      {region && <Lines scene={scene} region={region} />}
      {items
        .filter((item) => !isLabel(item))
        .map((item) => (isLink(item) ? <Tag key={item.id} item={item} /> : <ShapeView key={item.id} item={item} />))}
    </div>
  );
}
