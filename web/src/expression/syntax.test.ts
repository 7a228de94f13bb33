// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are NiFi's expressions
import { expect, test } from "vitest";
import { seeded } from "../seeded";
import { asSubject, callAt, errorRange, read, spotAt } from "./syntax";

const tokensOf = (text: string, expressions = true) =>
  read(text, expressions)
    .tokens.filter(({ kind }) => kind !== "punctuation" && kind !== "brace")
    .map(({ kind, from, to }) => `${kind} ${text.slice(from, to)}`);

test.each([
  ["a/${file.name:substring(0, -2)}.txt", ["attribute file.name", "function substring", "literal 0", "literal -2"]],
  ["${now():format('y}${z}\\'')}", ["function now", "function format", "string 'y}", "attribute z", "string \\''"]],
  ["$${a} $$${b} ##{c} ###{d e}", ["attribute b", "parameter #{d e}"]],
  ["${#{p}:in('#{q}', true) # it's\n}", ["parameter #{p}", "function in", "string '#{q}'", "literal true", "comment # it's\n"]],
  ["${a:equals('$${b}')}", ["attribute a", "function equals", "string '$${b}'"]],
  ["${a:trim(} b", ["attribute a", "function trim"]],
])("reads %j", (text, tokens) => expect(tokensOf(text)).toEqual(tokens));

test("finds only parameters where expressions are not evaluated", () => {
  expect(tokensOf("${a:equals('#{b}')}", false)).toEqual(["parameter #{b}"]);
});

test.each([
  ["${|", "subject", ""],
  ["x ${ fi|le}", "subject", "fi"],
  ["${a:equals(${|", "subject", ""],
  ["${'file n|", "quoted subject", "file n"],
  ["${a:|", "function", ""],
  ["${a:trim()\n  :toU|", "function", "toU"],
  ["#{two w|", "parameter", "two w"],
  ["${a:equals(#{|", "parameter", ""],
  ["${a}|", undefined, undefined],
  ["#{a} b|", undefined, undefined],
  ["$${|", undefined, undefined],
  ["${a:equals('b:|", undefined, undefined],
  ["${a:trim()|", undefined, undefined],
  ["http:|", undefined, undefined],
])("completes at %j", (marked, wants, typed) => {
  const [text, caret] = [marked.replace("|", ""), marked.indexOf("|")];
  const spot = spotAt(text, caret, true);
  expect([spot?.wants, spot && text.slice(spot.from, caret)]).toEqual([wants, typed]);
});

test.each([
  ["${a:sub|string(1)}", { name: "substring" }],
  ["${a:replace('x,', '|')}", { name: "replace", argument: 1 }],
  ["${a:and(${b:gt(1)}|)}", { name: "and", argument: 0 }],
  ["${a:trim()|}", undefined],
])("finds the call at %j", (marked, call) => expect(callAt(marked.replace("|", ""), marked.indexOf("|"))).toEqual(call));

test("quotes the names that need it", () => {
  const names = ["mime.type", "x-id", "two words", "1st", "it's", "a\\b:", "null"];
  expect(names.map((name) => asSubject(name, false)).join(" ")).toBe(
    "mime.type x-id 'two words' '1st' 'it\\'s' 'a\\\\b:' 'null'",
  );
  expect(asSubject("count", true)).toBe("'count'");
});

test("marks the token at the server's column, which counts code points", () => {
  const text = "a\r\n😀 ${b:toUper()}";
  const { from, to } = errorRange(text, 2, 7);
  expect(text.slice(from, to)).toBe("toUper");
  expect(errorRange("${a:", 1, 5)).toEqual({ from: 3, to: 4 });
});

test("any text gives tokens that are in order and within it", () => {
  const pieces = ["${", "#{", "$", "#", "{", "}", "(", ")", ":", ",", "'", '"', "\\", " ", "\n", "a", "1", "😀"];
  const random = seeded(1);
  for (let round = 0; round < 3000; round++) {
    const text = Array.from({ length: random(25) }, () => pieces[random(pieces.length)]).join("");
    const bounds = [0, ...read(text, true).tokens.flatMap(({ from, to }) => [from, to - 0.5]), text.length];
    expect(bounds, text).toEqual(bounds.toSorted((a, b) => a - b));
    const caret = random(text.length + 1);
    expect(spotAt(text, caret, true)?.from ?? 0, text).toBeLessThanOrEqual(caret);
  }
});

test("deep nesting does not overflow the stack", () => {
  expect(read("${a:in('".repeat(10_000), true).open).toHaveLength(30_000);
});
