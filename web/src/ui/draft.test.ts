import { expect, test } from "vitest";
import { afterSending, changesOf, conflictsOf, keepingMine, withEdit } from "./draft";

const saved = { name: "a", tags: ["x"] };
const renamed = withEdit(new Map(), saved, "name", "mine");

test("a field that is set back, or to nothing where it was missing, is no change", () => {
  expect(withEdit(renamed, saved, "name", "a").size).toBe(0);
  expect(withEdit(new Map(), saved, "tags", ["x"]).size).toBe(0);
  expect(withEdit(new Map(), saved, "other", null).size).toBe(0);
});

test("only different changes to one field conflict", () => {
  expect(conflictsOf(renamed, { ...saved, tags: [] })).toEqual([]);
  expect(conflictsOf(renamed, { ...saved, name: "mine" })).toEqual([]);
  expect(changesOf(renamed, { ...saved, name: "mine" })).toEqual({});
  expect(conflictsOf(renamed, { ...saved, name: "theirs" })).toEqual([{ field: "name", mine: "mine", theirs: "theirs" }]);
});

test("a conflict lasts through more typing, until it is settled", () => {
  const theirs = { ...saved, name: "theirs" };
  const typedOn = withEdit(renamed, theirs, "name", "mine too");
  expect(conflictsOf(typedOn, theirs)).toHaveLength(1);
  const settled = keepingMine(typedOn, theirs, "name");
  expect(conflictsOf(settled, theirs)).toEqual([]);
  expect(changesOf(settled, theirs)).toEqual({ name: "mine too" });
});

test("what is typed during a save is kept, and what was sent is forgotten even if it comes back masked", () => {
  const masked = { ...saved, name: "********" };
  expect(afterSending(renamed, { name: "mine" }, masked).size).toBe(0);
  const kept = afterSending(withEdit(renamed, saved, "name", "later"), { name: "mine" }, masked);
  expect(changesOf(kept, masked)).toEqual({ name: "later" });
  expect(conflictsOf(kept, masked)).toEqual([]);
});
