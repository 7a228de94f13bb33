import { expect, test } from "vitest";
import { seeded } from "../seeded";
import { boundsOfClipping, clippingAt, listsByKind, parseClipping } from "./clipping";

test("a clipping moves as one, and what lies in its groups stays", () => {
  const inner = [{ position: { x: 5, y: 5 } }];
  const clipping = {
    processors: [{ position: { x: 100, y: 200 } }],
    processGroups: [{ position: { x: 600, y: 100 }, processors: inner }],
    connections: [{ bends: [{ x: 0, y: 0 }] }],
  };
  expect(clippingAt(clipping, { x: 0, y: 0 })).toEqual({
    processors: [{ position: { x: 0, y: 100 } }],
    processGroups: [{ position: { x: 500, y: 0 }, processors: inner }],
    connections: [{ bends: [{ x: -100, y: -100 }] }],
  });
  expect(boundsOfClipping(clipping)).toEqual({ x: 100, y: 100, width: 884, height: 228 });
});

test.each(["", "a note", "null", "7", "[]", "{}", '{"processors": []}', '{"processors": "many"}'])(
  "%j is no clipping",
  (text) => {
    expect(parseClipping(text)).toBeUndefined();
  },
);

test("any JSON is either refused or can be placed", () => {
  const below = seeded(7);
  const keys = [...Object.values(listsByKind).slice(-3), "position", "bends", "x", "y", "width"];
  const value = (depth: number): unknown => {
    const parts = () => Array.from({ length: below(5) }, () => value(depth + 1));
    const kind = depth === 0 ? 4 : below(depth > 4 ? 3 : 6);
    if (kind < 3) return [null, below(100), "text"][kind];
    return kind === 3 ? parts() : Object.fromEntries(parts().map((part) => [keys[below(keys.length)], part]));
  };
  const accepted = Array.from({ length: 3000 }, () => parseClipping(JSON.stringify(value(0)))).filter(
    (each) => each !== undefined,
  );
  expect(accepted.length).toBeGreaterThan(50);
  for (const clipping of accepted) {
    expect(Object.values(boundsOfClipping(clippingAt(clipping, { x: 8, y: 8 }))).every(Number.isFinite)).toBe(true);
  }
});
