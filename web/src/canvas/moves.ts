import type { Link, Placement, Position } from "../api/schema";
import { moved, offset } from "./geometry";
import type { Placed } from "./store";

/** NiFi's grid. */
export const gridStep = 8;

export function snapped({ x, y }: Position): Position {
  return { x: Math.round(x / gridStep) * gridStep, y: Math.round(y / gridStep) * gridStep };
}

/** Puts shapes at new positions. A connection's bends go along if both its ends move alike. */
export function moving(shapes: Placed[], positionOf: (shape: Placed) => Position, links: Iterable<Link>): Placement[] {
  const shifts = new Map(shapes.map((shape) => [shape.id, offset(shape.position, positionOf(shape))]));
  const placements: Placement[] = shapes.map((shape) => ({ id: shape.id, position: positionOf(shape) }));
  for (const { id, source, destination, bends } of links) {
    const [from, to] = [shifts.get(source.shapeId), shifts.get(destination.shapeId)];
    if (bends?.length && from && to && from.x === to.x && from.y === to.y) {
      placements.push({ id, bends: bends.map((bend) => moved(bend, from)) });
    }
  }
  return placements;
}
