// Where a connection runs. As in NiFi, each end aims at the centre of its shape and stops at the edge.

import type { Link, Position } from "../api/schema";
import { type Box, boxAround, centreOf, edgePoint, midpoint, offset } from "./geometry";
import { tagSizeOf } from "./sizes";

export interface Route {
  /** From the source's edge through the bends to the destination's edge. */
  line: Position[];
  bends: Position[];
  /** The bend that carries the tag, if there are any. */
  labelIndex: number;
  /** The tag. */
  box: Box;
}

/** A connection's turn among those without bends that join the same two shapes. */
export interface Lane {
  index: number;
  count: number;
}

export function lineThrough(from: Box, bends: Position[], to: Box): Position[] {
  return [edgePoint(from, bends[0] ?? centreOf(to)), ...bends, edgePoint(to, bends.at(-1) ?? centreOf(from))];
}

export function routeOf(link: Link, from: Box, to: Box, lane: Lane): Route {
  const bends = link.bends?.length ? link.bends : impliedBends(link, from, to, lane);
  const line = lineThrough(from, bends, to);
  const labelIndex = Math.max(0, Math.min(link.labelIndex ?? 0, bends.length - 1));
  const [start = from, end = to] = line;
  return { line, bends, labelIndex, box: boxAround(bends[labelIndex] ?? midpoint(start, end), tagSizeOf(link)) };
}

/** The bends of a connection from a shape to itself. Several are stacked beside it. */
export function loopBends(box: Box, { index, count }: Lane = { index: 0, count: 1 }): Position[] {
  const x = box.x + box.width + 128;
  const y = centreOf(box).y + (index - (count - 1) / 2) * 88;
  return [
    { x, y: y - 25 },
    { x, y: y + 25 },
  ];
}

/** Keeps connections that have no bends of their own from lying on each other. */
function impliedBends(link: Link, from: Box, to: Box, lane: Lane): Position[] {
  if (link.source.shapeId === link.destination.shapeId) return loopBends(from, lane);
  const steps = lane.index - (lane.count - 1) / 2;
  if (steps === 0) return [];
  // Both directions share the lanes, so they must agree on which side is which.
  const [first, second] = link.source.shapeId < link.destination.shapeId ? [from, to] : [to, from];
  const along = offset(centreOf(first), centreOf(second));
  const angle = Math.atan2(along.y, along.x);
  const across = { x: -Math.sin(angle), y: Math.cos(angle) };
  const apart = steps * Math.min(240 / Math.abs(across.x), 84 / Math.abs(across.y));
  const middle = midpoint(edgePoint(first, centreOf(second)), edgePoint(second, centreOf(first)));
  return [{ x: Math.round(middle.x + across.x * apart), y: Math.round(middle.y + across.y * apart) }];
}
