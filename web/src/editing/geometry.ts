import type { Dimensions, Link, Placement, Position } from "../api/schema";
import { type Box, boundsOf, boxAround, centreOf, distance, grown, midpoint, moved, offset, overlaps } from "../canvas/geometry";
import { gridStep, moving, snapped } from "../canvas/moves";
import { sizeOf } from "../canvas/sizes";
import type { Placed } from "../canvas/store";

/** Leaves room for the tag of a connection. */
const gap = 96;
const searchRings = 12;

export function boxOf(shape: Placed): Box {
  return { ...shape.position, ...sizeOf(shape) };
}

/** The corner of the nearest place to a point where something of a size covers nothing. Labels are there to be covered. */
export function freeSpot(shapes: Iterable<Placed>, size: Dimensions, near: Position): Position {
  const wanted = boxAround(near, size);
  const step = { x: (size.width + gap) / 2, y: (size.height + gap) / 2 };
  const boxes = [...shapes].filter(({ kind }) => kind !== "label").map(boxOf);
  const reach = grown(wanted, searchRings * Math.max(step.x, step.y) + gap);
  const obstacles = boxes.filter((box) => overlaps(box, reach)).map((box) => grown(box, gap - gridStep));
  // From below to above and from right to left, as flows are read, since the sort keeps that order in a tie.
  const counts = Array.from({ length: 2 * searchRings + 1 }, (_, index) => searchRings - index);
  const free = counts
    .flatMap((row) => counts.map((column) => ({ x: column * step.x, y: row * step.y })))
    .sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y))
    .map(({ x, y }) => boxAround(moved(near, { x, y }), size))
    .find((candidate) => !obstacles.some((box) => overlaps(box, candidate)));
  const all = boundsOf(boxes);
  return snapped(free ?? { x: all.x + all.width + gap, y: wanted.y });
}

export type Axis = "x" | "y";

const lengthAlong = (box: Dimensions, axis: Axis) => (axis === "x" ? box.width : box.height);

/** Lines shapes up by their starts (0), middles (0.5) or ends (1). */
export function aligned(shapes: Placed[], axis: Axis, share: number): (shape: Placed) => Position {
  const bounds = boundsOf(shapes.map(boxOf));
  const line = bounds[axis] + share * lengthAlong(bounds, axis);
  return (shape) => ({ ...shape.position, [axis]: Math.round(line - share * lengthAlong(sizeOf(shape), axis)) });
}

/** Makes the gaps between shapes equal, within the room that they take now. */
export function distributed(shapes: Placed[], axis: Axis): (shape: Placed) => Position {
  const bounds = boundsOf(shapes.map(boxOf));
  const filled = shapes.reduce((sum, shape) => sum + lengthAlong(sizeOf(shape), axis), 0);
  const between = (lengthAlong(bounds, axis) - filled) / (shapes.length - 1);
  const starts = new Map<string, number>();
  let next = bounds[axis];
  for (const shape of shapes.toSorted((a, b) => a.position[axis] - b.position[axis])) {
    starts.set(shape.id, Math.round(next));
    next += lengthAlong(sizeOf(shape), axis) + between;
  }
  return (shape) => ({ ...shape.position, [axis]: starts.get(shape.id) });
}

/** What a connection's tag needs between two shapes that are side by side, or one above the other. */
const roomAlong = { x: 272, y: gap };

/**
 * Finds a place for a shape that is to go into a connection: the one that is wanted if that is free, or else in
 * line between the ends. All that lies past the source then moves on to make room.
 */
export function roomIn(
  link: Link,
  wanted: Box,
  shapes: Placed[],
  links: Iterable<Link>,
): { position: Position; placements: Placement[] } {
  const nearest = { position: freeSpot(shapes, wanted, centreOf(wanted)), placements: [] };
  const [from, to] = [link.source, link.destination].map(({ shapeId }) => shapes.find(({ id }) => id === shapeId));
  if (!from || !to || from === to || link.bends?.length || distance(nearest.position, wanted) < gridStep) return nearest;

  const [source, destination] = [boxOf(from), boxOf(to)];
  const way = offset(centreOf(source), centreOf(destination));
  const axis = Math.abs(way.y) / wanted.height >= Math.abs(way.x) / wanted.width ? "y" : "x";
  const sign = Math.sign(way[axis]);
  // These are measured in the direction of the connection.
  const start = (box: Box) => sign * centreOf(box)[axis] - lengthAlong(box, axis) / 2;
  const end = (box: Box) => start(box) + lengthAlong(box, axis);
  const middle = sign * (end(source) + roomAlong[axis] + lengthAlong(wanted, axis) / 2);
  const place = boxAround({ ...midpoint(centreOf(source), centreOf(destination)), [axis]: middle }, wanted);
  const beyond = shapes.filter((shape) => start(boxOf(shape)) >= end(source));
  const lack = beyond
    .filter(({ kind }) => kind !== "label")
    .reduce((most, shape) => {
      const inTheWay = shape === to || overlaps(boxOf(shape), place);
      return inTheWay ? Math.max(most, end(place) + roomAlong[axis] - start(boxOf(shape))) : most;
    }, 0);
  if (!beyond.includes(to) || beyond.some(({ readOnly }) => readOnly)) return nearest;
  const by = snapped({ x: 0, y: 0, [axis]: sign * lack });
  const placements = lack > 0 ? moving(beyond, ({ position }) => moved(position, by), links) : [];
  return { position: { x: place.x, y: place.y }, placements };
}
