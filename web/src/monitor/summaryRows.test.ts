import { expect, test } from "vitest";
import type { LiveStatus } from "../api/schema";
import { census, rowsOf } from "./summaryRows";

const flow: LiveStatus[] = [
  { id: "root", kind: "group", name: "Flow", running: 3 },
  { id: "a", kind: "group", name: "Orders", groupId: "root" },
  { id: "b", kind: "group", name: "Retry", groupId: "a" },
  { id: "p", kind: "processor", name: "Step 10", groupId: "b", runStatus: "Running" },
  { id: "q", kind: "processor", name: "Step 2", groupId: "root", runStatus: "Running" },
  { id: "unreadable", kind: "processor", groupId: "a", runStatus: "Running" },
  { id: "c", kind: "connection", groupId: "b", sourceId: "p", destinationId: "q" },
];
const byId = (list: LiveStatus[]) => new Map(list.map((status) => [status.id, status]));

test("rows are in order of name, with their groups and ends", () => {
  const listed = rowsOf(byId(flow), "processor").map(({ name, path }) => `${name} in ${path}`);
  expect(listed).toEqual(["Step 2 in Flow", "Step 10 in Orders/Retry", "unreadable in Orders"]);
  expect(rowsOf(byId(flow), "connection")[0]?.name).toBe("Step 10 → Step 2");
});

test("equal names keep their order through a new picture, and what is gone goes", () => {
  const twins = flow.map((status) => ({ ...status, name: "Same" }));
  const before = rowsOf(byId(twins), "processor");
  const after = rowsOf(byId(twins.toReversed().filter(({ id }) => id !== "q")), "processor", before);
  expect(after.map(({ id }) => id)).toEqual(["p", "unreadable"]);
});

test("a picture of a part of the flow is not counted", () => {
  expect(census(byId(flow), "root")?.get("processor")).toBe(3);
  expect(census(byId(flow.filter(({ groupId }) => groupId !== "b")), "root")).toBeUndefined();
  expect(census(new Map(), "")).toBeUndefined();
});
