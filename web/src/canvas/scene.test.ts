import { expect, test } from "vitest";
import { withBend, withoutBend, withTagNear } from "./bends";
import { byId, link, processor } from "./fixtures";
import { centreOf, overlaps } from "./geometry";
import { hitAt } from "./hits";
import { buildScene } from "./scene";

const shapes = byId([processor("a"), processor("b", 0, 400)]);
const bend = (x: number, y = 260) => ({ x, y });

test("a connection runs from edge to edge, with its tag in the middle or on a bend", () => {
  const bent = link("bent", "a", "b", { bends: [bend(600, 64), bend(600, 464)], labelIndex: 9 });
  const { links } = buildScene(shapes, byId([link("straight", "a", "b"), bent]));
  expect(links.get("straight")).toMatchObject({ line: [bend(176, 128), bend(176, 400)], box: { x: 64, y: 244 } });
  expect(links.get("bent")).toMatchObject({ line: [bend(352, 64), {}, {}, bend(352, 464)], labelIndex: 1, box: { y: 444 } });
});

test("the tags of parallel connections and of loops stay apart, at any angle", () => {
  const links = byId(["ab", "ba", "ab2", "aa", "aa2"].map((id) => link(id, id.charAt(0), id.charAt(1))));
  for (let angle = 0; angle < 2 * Math.PI; angle += Math.PI / 12) {
    const scene = buildScene(byId([processor("a"), processor("b", 1600 * Math.cos(angle), 1600 * Math.sin(angle))]), links);
    const tags = [...scene.links.values()];
    expect(tags.filter((a) => tags.some((b) => a !== b && overlaps(a.box, b.box)))).toEqual([]);
  }
});

test("a draft renews only the items that it moves", () => {
  const [placed, links] = [byId([...shapes.values(), processor("c", 900)]), byId([link("ab", "a", "b"), link("bc", "b", "c")])];
  const before = buildScene(placed, links);
  const after = buildScene(placed, links, [{ id: "a", position: bend(8) }, { id: "deleted" }], before);
  expect(after.items.filter((item) => !before.items.includes(item)).map(({ id }) => id)).toEqual(["a", "ab"]);
});

test("the frontmost part takes a press", () => {
  const label = (id: string, zIndex: number) =>
    processor(id, -50, -50, { kind: "label", zIndex, size: { width: 900, height: 900 } });
  const scene = buildScene(byId([label("front", 2), ...shapes.values(), label("back", 1)]), byId([link("ab", "a", "b")]));
  const at = (x: number, y: number, ...selection: string[]) => {
    const hit = hitAt(scene, new Set(selection), { x, y }, 1);
    return hit && `${hit.item.id} ${hit.part}`;
  };
  expect([at(10, 10), at(176, 64), at(100, 264), at(180, 150)]).toEqual(["a body", "a connector", "ab tag", "ab line"]);
  expect([at(176, 402), at(176, 402, "ab"), at(850, 850, "back")]).toEqual(["b body", "ab end", "back corner"]);
  expect([at(600, 600), at(2000, 0)]).toEqual(["front body", undefined]);
});

test("the tag stays on its bend while others come and go", () => {
  const route = { id: "ab", bends: [bend(500), bend(700)], labelIndex: 1 };
  const tagAfter = (edit: ReturnType<typeof withBend>) => {
    const tag = buildScene(shapes, byId([link("ab", "a", "b")]), [edit]).links.get("ab");
    return tag && centreOf(tag.box).x;
  };
  expect([0, 1, 2].map((index) => tagAfter(withBend(route, index, bend(1))))).toEqual([700, 700, 700]);
  expect([0, 1].map((index) => tagAfter(withoutBend(route, index)))).toEqual([700, 500]);
  expect(tagAfter(withTagNear(route, bend(590)))).toBe(500);
});
