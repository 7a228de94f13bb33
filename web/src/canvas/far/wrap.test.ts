import { expect, test } from "vitest";
import { wrap } from "./wrap";

test.each([
  ["Read the orders", 9, 2, ["Read the", "orders"]],
  ["EvaluateJsonPath", 10, 2, ["Evaluate", "JsonPath"]],
  ["orders_by_country", 11, 3, ["orders_by_", "country"]],
  ["abcdefghij", 4, 2, ["abcd", "efg…"]],
  ["one\n\ntwo\nthree", 9, 3, ["one", "", "two…"]],
  ["😀😀😀", 2, 1, ["😀…"]],
  ["ab", 0, 5, ["a", "b"]],
  ["", 9, 2, []],
])("%j in %i by %i", (text, width, most, lines) => {
  expect(wrap(text, width, most, () => 1)).toEqual(lines);
});
