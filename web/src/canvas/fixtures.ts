// Shapes and connections for tests.

import type { Link } from "../api/schema";
import type { Placed } from "./store";

export function processor(id: string, x = 0, y = 0, more: Partial<Placed> = {}): Placed {
  return { id, name: id, version: 0, kind: "processor", position: { x, y }, relationships: ["success"], ...more };
}

export function link(id: string, from: string, to: string, more: Partial<Link> = {}): Link {
  const end = (shapeId: string) => ({ id: shapeId, shapeId, kind: "processor" });
  return { id, version: 0, source: end(from), destination: end(to), relationships: ["success"], ...more };
}

export function byId<T extends { id: string }>(items: T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}
