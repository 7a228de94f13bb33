import { expect, test } from "vitest";
import type { FamilyTree } from "../api/schema";
import { type Box, fold } from "./fold";
import { lifeOf, stepsOf } from "./lineage";

type Event = [id: number, type: string, uuid: string, component: string, relatives?: { parents?: string[]; children?: string[] }];

function tree(events: Event[]): FamilyTree {
  return {
    nodes: events.map(([id, eventType, flowFileUuid, , relatives]) => ({
      id: String(id),
      type: "EVENT",
      eventType,
      flowFileUuid,
      parentUuids: relatives?.parents,
      childUuids: relatives?.children,
    })),
    events: events.map(([id, , , componentId]) => ({ id: String(id), componentId })),
  } as FamilyTree;
}

const plain = { downloads: false };
const names = (boxes: Box[]) => boxes.map(({ steps, kind }) => `${kind === "run" ? kind : steps[0].type} ${steps.length}`);

test("a 10,000-way split and merge is a few boxes, and the odd one out has its own", () => {
  const parts = Array.from({ length: 10_000 }, (_, at) => `part${at}`);
  const steps = stepsOf(
    [
      tree([
        [1, "RECEIVE", "whole", "Get"],
        [2, "FORK", "whole", "Split", { parents: ["whole"], children: parts }],
        ...parts.map((uuid, at): Event => [3 + at, at === 77 ? "DROP" : "ROUTE", uuid, "Route"]),
        [20_000, "JOIN", "merged", "Merge", { parents: parts.toSpliced(77, 1), children: ["merged"] }],
      ]),
    ],
    plain,
  );
  const top = ["RECEIVE 1", "FLOWFILE 1", "FORK 1"];
  expect(names(fold(steps, new Set()))).toEqual([...top, "FLOWFILE 10000", "ROUTE 9999", "DROP 1", "JOIN 1", "FLOWFILE 1"]);

  const life = lifeOf(steps, "part5");
  expect(life.map(({ type }) => type)).toEqual(["FORK", "FLOWFILE", "ROUTE", "JOIN"]);
  const join = fold(steps, new Set(life.map(({ id }) => id))).find(({ id }) => id === "20000");
  expect(names([...(join?.from.keys() ?? [])])).toEqual(["ROUTE 9998", "ROUTE 1"]);
});

test("a long loop keeps its ends, and what is selected", () => {
  const steps = stepsOf([tree(Array.from({ length: 5000 }, (_, at): Event => [at, "ROUTE", "a", "Retry"]))], plain);
  expect(names(fold(steps, new Set())).slice(7, 10)).toEqual(["ROUTE 1", "run 4984", "ROUTE 1"]);
  const boxes = fold(steps, new Set(), "2500");
  expect(boxes.map(({ id }) => id)).toContain("2500");
  expect(boxes.slice(1).map(({ from }) => [...from.keys()][0]?.id)).toEqual(boxes.slice(0, -1).map(({ id }) => id));
});

test("trees that overlap become one, without downloads", () => {
  const ofChild = tree([
    [1, "CREATE", "a", "Make"],
    [4, "FORK", "a", "Split", { parents: ["a"], children: ["b"] }],
  ]);
  const ofOther = tree([
    [1, "CREATE", "a", "Make"],
    [2, "CLONE", "a", "Make", { parents: ["a"], children: ["twin"] }],
    [3, "DOWNLOAD", "a", "Make"],
    [4, "FORK", "a", "Split", { parents: ["a"], children: ["c"] }],
  ]);
  const ways = stepsOf([ofChild, ofOther], plain).map(({ id, from }) => `${from.map((step) => step.id)}>${id}`);
  expect(ways).toEqual([">1", "1>a", "a>2", "2>twin", "2>4", "4>b", "4>c"]);
});
