import { expect, test } from "vitest";
import type { Link } from "../api/schema";
import { overlaps } from "../canvas/geometry";
import { moving } from "../canvas/moves";
import type { Placed } from "../canvas/store";
import { aligned, boxOf, distributed, freeSpot, roomIn } from "./geometry";

const shape = (id: string, kind: string, x: number, y: number): Placed => ({ id, kind, version: 0, position: { x, y } });
const end = (id: string) => ({ id, shapeId: id, kind: "processor" });
const size = { width: 352, height: 128 };

test("a free spot is the point itself, then below it, and never on a shape", () => {
  const shapes = [shape("backdrop", "label", -100, -100)];
  for (let count = 0; count < 200; count++) {
    const { x, y } = freeSpot(shapes, size, { x: 176, y: 64 });
    const added = shape(String(count), "processor", x, y);
    expect(shapes.slice(1).filter((other) => overlaps(boxOf(other), boxOf(added)))).toEqual([]);
    shapes.push(added);
  }
  expect(shapes.slice(1, 3).map(({ position }) => position)).toEqual([
    { x: 0, y: 0 },
    { x: 0, y: 224 },
  ]);
});

test("shapes of different sizes are aligned and spread by their boxes", () => {
  const shapes = [shape("a", "processor", 0, 0), shape("b", "funnel", 500, 140), shape("c", "input port", 100, 600)];
  expect(shapes.map(aligned(shapes, "x", 0.5)).map(({ x }) => x)).toEqual([98, 250, 154]);
  expect(shapes.map(aligned(shapes, "x", 1)).map(({ x }) => x)).toEqual([196, 500, 308]);
  expect(shapes.map(distributed(shapes, "y")).map(({ y }) => y)).toEqual([0, 340, 600]);
});

test("bends go along only if both ends move alike", () => {
  const link = (to: string): Link => ({
    id: `to ${to}`,
    version: 0,
    source: end("a"),
    destination: end(to),
    bends: [{ x: 1, y: 1 }],
  });
  expect(moving([shape("a", "processor", 0, 0)], () => ({ x: 8, y: 0 }), [link("a"), link("b")])).toEqual([
    { id: "a", position: { x: 8, y: 0 } },
    { id: "to a", bends: [{ x: 9, y: 1 }] },
  ]);
});

test("room is made in a short connection, whichever way it runs", () => {
  const link: Link = { id: "link", version: 0, source: end("a"), destination: end("b") };
  const room = (x: number, y: number) => {
    const shapes = [shape("a", "processor", 0, 0), shape("b", "processor", x, y), shape("beside", "funnel", -900, 0)];
    return roomIn(link, { x: x / 2, y: y / 2, ...size }, shapes, [link]);
  };
  expect(room(0, 280)).toEqual({ position: { x: 0, y: 224 }, placements: [{ id: "b", position: { x: 0, y: 448 } }] });
  expect(room(0, -280)).toEqual({ position: { x: 0, y: -224 }, placements: [{ id: "b", position: { x: 0, y: -448 } }] });
  expect(room(640, 0)).toEqual({ position: { x: 624, y: 0 }, placements: [{ id: "b", position: { x: 1248, y: 0 } }] });
  expect(room(0, 800)).toEqual({ position: { x: 0, y: 400 }, placements: [] });
});
