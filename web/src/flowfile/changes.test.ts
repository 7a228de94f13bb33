import { expect, test } from "vitest";
import { attributeRows, rowHas } from "./changes";

test("lists attributes in natural order, with what happened to each", () => {
  const rows = attributeRows({ a10: "", a2: "new", constructor: "x", same: "1" }, { a2: "old", gone: "", same: "1" });
  expect(rows.map(({ name, change }) => [name, change])).toEqual([
    ["a2", "changed"],
    ["a10", "added"],
    ["constructor", "added"],
    ["gone", "removed"],
    ["same", undefined],
  ]);
  expect(rows.filter((row) => rowHas(row, "A2=OLD")).map(({ name }) => name)).toEqual(["a2"]);
});
