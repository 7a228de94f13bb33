// Dagre's time grows faster than its input, and it recurses along paths. So a flow is laid out
// in pieces: its unconnected parts, each halved along the flow of data until it is small enough.

import type { Link, Shape } from "../api/schema";
import { groupBy } from "./groupBy";

export interface Piece {
  shapes: Shape[];
  links: Link[];
}

const mostShapes = 150;
const mostRanks = 40;
/** Dagre adds nodes for each rank that a connection passes. */
const mostRanksPassed = 600;

/** Splits a flow that has no self-loops. A connection between two pieces is in neither. */
export function piecesOf(flow: Piece): Piece[] {
  return connectedParts(flow)
    .sort((a, b) => b.shapes.length - a.shapes.length)
    .flatMap((part) => {
      const { order, ranks } = ranked(part);
      const rankOf = (id: string) => ranks.get(id) ?? 0;
      const passed = part.links.reduce((sum, l) => sum + Math.abs(rankOf(l.destination.shapeId) - rankOf(l.source.shapeId)), 0);
      const small = order.length <= mostShapes && passed <= mostRanksPassed && order.every(({ id }) => rankOf(id) < mostRanks);
      if (small) return [part];
      const half = order.length >> 1;
      return [order.slice(0, half), order.slice(half)].flatMap((shapes) => {
        const ids = new Set(shapes.map(({ id }) => id));
        return piecesOf({ shapes, links: part.links.filter((l) => ids.has(l.source.shapeId) && ids.has(l.destination.shapeId)) });
      });
    });
}

function connectedParts({ shapes, links }: Piece): Piece[] {
  const leaving = groupBy(links, (link) => link.source.shapeId);
  const arriving = groupBy(links, (link) => link.destination.shapeId);
  const parts = new Map<string, Piece>();
  for (const shape of shapes) {
    if (!parts.has(shape.id)) {
      const part: Piece = { shapes: [], links: [] };
      const reached = new Set([shape.id]);
      for (const id of reached) {
        parts.set(id, part);
        for (const link of leaving.get(id) ?? []) reached.add(link.destination.shapeId);
        for (const link of arriving.get(id) ?? []) reached.add(link.source.shapeId);
      }
    }
    parts.get(shape.id)?.shapes.push(shape);
  }
  for (const link of links) parts.get(link.source.shapeId)?.links.push(link);
  return [...new Set(parts.values())];
}

/** Orders shapes along the flow of data, and finds how far down each is. A connection that leads back does not count. */
function ranked({ shapes, links }: Piece): { order: Shape[]; ranks: Map<string, number> } {
  const leaving = groupBy(links, (link) => link.source.shapeId);
  const next = (id: string) => (leaving.get(id) ?? []).map((link) => link.destination.shapeId);
  const unseen = new Map(shapes.map((shape) => [shape.id, shape]));
  const order: Shape[] = [];
  const path: { shape?: Shape; ahead: string[] }[] = [{ ahead: [...unseen.keys()] }];
  for (let step = path.at(-1); step; step = path.at(-1)) {
    const id = step.ahead.pop();
    if (id === undefined) {
      path.pop();
      if (step.shape) order.push(step.shape);
    } else if (unseen.has(id)) {
      path.push({ shape: unseen.get(id), ahead: next(id) });
      unseen.delete(id);
    }
  }
  order.reverse();

  const ranks = new Map<string, number>();
  const done = new Set<string>();
  for (const { id } of order) {
    done.add(id);
    for (const to of next(id)) if (!done.has(to)) ranks.set(to, Math.max(ranks.get(to) ?? 0, (ranks.get(id) ?? 0) + 1));
  }
  return { order, ranks };
}
