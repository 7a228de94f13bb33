import { expect, test } from "vitest";
import { link, processor } from "./fixtures";
import { findPlaces, homeless, placed } from "./places";

const loose = (id: string) => ({ ...processor(id), position: undefined });

test("shapes with no position go beside the others, and stay there as more come", async () => {
  const first = {
    id: "g",
    trail: [],
    shapes: [processor("fixed", 100, 50), loose("a"), loose("b")],
    links: [link("ab", "a", "b")],
  };
  await findPlaces(first);
  const { shapes } = placed(first);
  expect(shapes.get("fixed")?.unsaved).toBeUndefined();
  expect(shapes.get("a")).toMatchObject({ position: { x: 580, y: 50 }, unsaved: true });

  const second = { ...first, shapes: [loose("0"), ...first.shapes] };
  expect(homeless(second)).toHaveLength(1);
  await findPlaces(second);
  expect(placed(second).shapes.get("a")).toEqual(shapes.get("a"));
  expect(placed(second).shapes.get("0")?.position.x).toBe(1060);
});
