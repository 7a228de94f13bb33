import { expect, test } from "vitest";
import { seeded } from "../seeded";
import { type Filter, filterIn, problemOf, queryOf, requestOf } from "./filter";

test("any filter comes back from its address", () => {
  const random = seeded(7);
  const text = () => `a${Array.from({ length: random(8) }, () => "&=?#%+. *é\n"[random(11)]).join("")}z`;
  for (let round = 0; round < 200; round++) {
    const conditions = Array.from({ length: random(4) }, (_, at) => ({
      name: text() + at,
      value: text(),
      inverse: random(2) > 0,
    }));
    const filter: Filter = { filename: text(), maxSize: text(), conditions };
    expect(filterIn(new URLSearchParams(String(new URLSearchParams(queryOf(filter)))))).toEqual(filter);
  }
});

test("becomes the server's terms", () => {
  expect(requestOf(filterIn(new URLSearchParams("eventType=DROP&not.customer=ac*&minSize=10&event=4")))).toEqual({
    searchTerms: { "Event Type": { value: "DROP", inverse: false }, customer: { value: "ac*", inverse: true } },
    minimumFileSize: "10 B",
    exact: {},
  });
});

test.each([
  ["filename=a&not.Filename=b", "A search takes one condition on Filename."],
  ["is.customer=", "The condition on customer needs a value. Use * for any."],
  ["filename=a&is.customer=b", undefined],
])("finds the problem of %s", (query, problem) => {
  expect(problemOf(filterIn(new URLSearchParams(query)))).toBe(problem);
});
