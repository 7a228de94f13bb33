import { expect, test } from "vitest";
import type { Drawing } from "../api/schema";
import { destinationsIn, likelyWays, type Way } from "./routes";

const way = (name: string, rest: Partial<Way> = {}): Way => ({ name, leadsTo: [], terminated: false, ...rest });
const connected = { leadsTo: ["Next"] };

test.each<[string, Way[], boolean, string[]]>([
  ["the only one, even if taken", [way("success", connected)], false, ["success"]],
  ["the main one", [way("failure"), way("merged"), way("original")], false, ["merged"]],
  ["the main one of what was the end", [way("failure"), way("success", { terminated: true })], false, ["success"]],
  ["the last that is open", [way("failure"), way("success", connected)], false, ["failure"]],
  ["failure for a loop", [way("failure"), way("success")], true, ["failure"]],
  ["none among equals", [way("big"), way("small"), way("unmatched")], false, []],
  ["none of none", [], false, []],
])("a new connection takes %s", (_, ways, loops, expected) => {
  expect(likelyWays(ways, loops)).toEqual(expected);
});

test("destinations are what takes input, and namesakes can be told apart", () => {
  const shapes = [
    { id: "source", kind: "processor", name: "Get", takesNoInput: true },
    { id: "a", kind: "processor", name: "Log" },
    { id: "b", kind: "processor", name: "Log" },
    { id: "self", kind: "funnel" },
    { id: "note", kind: "label" },
    { id: "entry", kind: "input port", name: "entry" },
    { id: "group", kind: "group", name: "Archive", inputs: [{ id: "in", port: "in" }] },
  ];
  expect(destinationsIn({ shapes } as Drawing, "self")).toEqual([
    { value: "in", label: "Archive › in" },
    { value: "a", label: "Log (a)" },
    { value: "b", label: "Log (b)" },
  ]);
});
