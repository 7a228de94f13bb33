// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are NiFi's expressions
import { expect, test } from "vitest";
import { faultIn } from "./fault";
import { codeSpotAt, fieldsAt } from "./spots";
import { type Language, tokensOf } from "./tokens";

const schema = ["id", "items", " sku", " qty", "to", " city"].map((line) => ({
  name: line.trim(),
  depth: line.length - line.trim().length,
  type: "string",
  nullable: true,
}));

function offered(language: Language, before: string): string {
  const spot = codeSpotAt(before, language, true);
  const names = spot?.fields ? fieldsAt(schema, spot.fields).map(({ name }) => name) : [];
  return [...names, spot?.words ?? []].flat().join(" ");
}

test.each<[Language, string, string]>([
  ["sql", "SELECT i", "id items to sql"],
  ["sql", 'SELECT f."to".', "city"],
  ["sql", "SELECT id AS i", ""],
  ["sql", "SELECT 'i", ""],
  ["sql", "SELECT 1 -- i", ""],
  ["recordpath", "conc", "functions"],
  ["recordpath", "/items[*]/", "sku qty"],
  ["recordpath", "/items[*][./q", "sku qty"],
  ["recordpath", "/items[*][./qty > /", "id items to"],
  ["recordpath", "/items[*][./qty > 1]/s", "sku qty"],
  ["recordpath", "concat(/to/city, /'t", "id items to"],
  ["recordpath", "/to/../", "id items to"],
  ["recordpath", "//", "id items sku qty to city"],
  ["recordpath", "concat('a", ""],
  ["jolt", '[{"', "step"],
  ["jolt", '[{"operation": "s', "operations"],
  ["jolt", '[{"operation": "shift", "spec": {"id": "a", "items": {"*": {"', "sku qty"],
  ["jolt", '{"to": {"city": "=toU', "functions"],
  ["jolt", '{"to": {"city": "a"}, "', "id items to"],
])("%s completes after %s", (language, before, wanted) => expect(offered(language, before)).toBe(wanted));

test("a quote within an expression does not end a string", () => {
  const kinds = tokensOf("WHERE upper(a) = '${b:append('x')}' AND 1", "sql", true).map(({ kind }) => kind);
  expect(kinds.join(" ")).toBe("keyword function punctuation attribute punctuation punctuation string keyword literal");
});

const chain = '[{"operation": "sort"}, {"operation": "shift", "spec": {"b": "x", "a": {"b": "[&"}}}]';

test.each<[Language, string, string, number | undefined]>([
  ["sql", "SELECT '😀',\n '😀', nope", "line 2, column 7 of the query: no such column", 20],
  ["sql", "SELECT ${a}, nope", "line 1, column 12 of the query: no such column", undefined],
  ["recordpath", "/a[", "the RecordPath is wrong at column 4: it ends early", 2],
  ["recordpath", "/a/b", "In its name, the RecordPath is wrong at column 2: it ends early", undefined],
  ["jolt", chain, 'Step 2: "a": "b": a bracket is not closed', chain.lastIndexOf('"b"')],
  ["jolt", chain, 'step 2: there is no operation "x"', chain.lastIndexOf('"operation"')],
  ["jolt", chain, "must be set", undefined],
])("%s places a fault in %s", (language, text, message, from) => expect(faultIn(text, message, language, true)?.from).toBe(from));

test("any text gives tokens in order, and can be completed", () => {
  const pieces = [..."/[](){}'\"\\,.:*=# \n😀a1", "${", "#{", "--", "/*"];
  let seed = 1;
  const pick = () => {
    seed = (seed * 48271) % 0x7fffffff;
    return pieces[seed % pieces.length];
  };
  for (let round = 0; round < 3000; round++) {
    const text = Array.from({ length: round % 30 }, pick).join("");
    const language = (["sql", "recordpath", "jolt"] as const)[Math.floor(round / 30) % 3] as Language;
    const edges = [0, ...tokensOf(text, language, true).flatMap(({ from, to }) => [from, to]), text.length];
    expect(edges, text).toEqual(edges.toSorted((a, b) => a - b));
    expect(codeSpotAt(text, language, true)?.from ?? 0, text).toBeLessThanOrEqual(text.length);
  }
});
