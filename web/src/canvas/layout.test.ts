import { expect, test } from "vitest";
import type { Link } from "../api/schema";
import { seeded } from "../seeded";
import { byId, link, processor } from "./fixtures";
import { overlaps } from "./geometry";
import { layOut } from "./layout";
import { buildScene } from "./scene";
import type { Placed } from "./store";

async function sceneOf(shapes: Placed[], links: Link[]) {
  return buildScene(byId(shapes), byId(links), await layOut(shapes, links));
}

function clashes(items: { id: string; box: Parameters<typeof overlaps>[0] }[]) {
  return items.flatMap((a, i) => items.slice(i + 1).flatMap((b) => (overlaps(a.box, b.box) ? [`${a.id} ${b.id}`] : [])));
}

test("a chain runs straight down from where it was", async () => {
  const scene = await sceneOf(
    [processor("b", 900, 40), processor("a", 100, 700)],
    [link("ab", "a", "b", { bends: [{ x: 1, y: 1 }] })],
  );
  expect(scene.shapes.get("a")?.box).toMatchObject({ x: 100, y: 40 });
  expect(scene.shapes.get("b")?.box.x).toBe(100);
  expect(scene.links.get("ab")?.bends).toEqual([]);
});

test("no shape or tag covers another, in random flows with cycles, loops and parallel connections", async () => {
  const random = seeded(7);
  for (let round = 0; round < 40; round++) {
    const shapes = Array.from({ length: 2 + random(10) }, (_, i) => processor(`p${i}`));
    const links = Array.from({ length: random(14) }, (_, i) =>
      link(`l${i}`, `p${random(shapes.length)}`, `p${random(shapes.length)}`),
    );
    const scene = await sceneOf(shapes, links);
    expect(clashes(scene.items), `round ${round}`).toEqual([]);
    expect(byId(await layOut(shapes.toReversed(), links.toReversed()))).toEqual(byId(await layOut(shapes, links)));
  }
});

test("a chain of 1,000 that all fail to one shape is folded", async () => {
  const shapes = Array.from({ length: 1000 }, (_, i) => processor(`p${i}`));
  const links = shapes.slice(1).flatMap(({ id }, i) => [link(`next${i}`, `p${i}`, id), link(`fail${i}`, id, "log")]);
  const scene = await sceneOf([...shapes, processor("log")], links);
  expect(clashes([...scene.shapes.values()])).toEqual([]);
  expect(scene.bounds.height).toBeLessThan(scene.bounds.width * 2);
});
