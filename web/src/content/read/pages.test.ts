import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { seeded } from "../../seeded";
import { rowsOf } from "./csv";
import type { View } from "./detect";
import { formatJson } from "./json";
import { pageCount, readPage, textOf } from "./pages";
import { readerOf } from "./reader";
import { formatXml } from "./xml";

const grid = { size: 512, slack: 256 };

async function pagesOf(text: string, view: View, charset = "utf-8", delimiter = ","): Promise<string[]> {
  const bytes = Buffer.from(text, charset === "utf-8" ? "utf8" : "utf16le");
  const reader = readerOf(new Uint8Array(charset === "utf-16be" ? bytes.swap16() : bytes));
  const read = async (_: unknown, index: number) =>
    textOf(await readPage(reader, index, { view, charset, delimiter }, undefined, grid), charset);
  return Promise.all(Array.from({ length: pageCount(reader.size, grid) }, read));
}

describe.each(Array.from({ length: 40 }, (_, seed) => seed + 1))("with seed %i", (seed) => {
  const below = seeded(seed);
  const some = <T>(most: number, make: () => T) => Array.from({ length: below(most + 1) }, make);
  const mix = (most: number, parts: string[]) => some(most, () => parts[below(parts.length)]).join("");

  test("no character is lost or doubled between pages, whatever the view and the encoding", async () => {
    const text = mix(3000, ["a", "é", "€", "😀", "\u0a0a", '"', ",", "<", ">", ...(seed % 2 ? ["\r\n", "\n", "\r"] : [])]);
    for (const charset of ["utf-8", "utf-16le", "utf-16be"]) {
      for (const view of ["text", "json", "xml", "table"] as const) {
        expect((await pagesOf(text, view, charset)).join("")).toBe(text.replace(/\r\n?/g, "\n"));
      }
    }
  });

  test("no row is split, though cells hold line breaks and quotes", async () => {
    const delimiter = [",", ";", "\t"][seed % 3];
    const cell = () => mix(6, ["a", "é", '"', "\n", delimiter, " "]);
    const rows = Array.from({ length: 400 }, (_, index) => [String(index), cell(), cell()]);
    const csv = Papa.unparse(rows, { delimiter, newline: seed % 2 ? "\r\n" : "\n", quotes: seed % 4 === 0 });
    const pages = await pagesOf(csv, "table", "utf-8", delimiter);
    expect(pages.flatMap((page) => rowsOf(page, delimiter).rows)).toEqual(rows);
  });

  const words = () => `k${mix(5, ["a", " ", '"', "\\", ",", ":", "{", "]", "😀"])}`;
  const value = (depth: number): unknown =>
    [
      words,
      () => below(2000) / 8 - 100,
      () => [true, null][below(2)],
      () => some(3, () => value(depth - 1)),
      () => Object.fromEntries(some(3, () => [words(), value(depth - 1)])),
    ][below(depth > 0 ? 5 : 3)]();

  test("JSON is indented as usual, and each page of one long line keeps its values", async () => {
    const data = Array.from({ length: 200 }, () => ({ id: value(3) }));
    const json = JSON.stringify(data);
    expect(formatJson(json)).toBe(JSON.stringify(data, null, 2));
    expect(JSON.parse((await pagesOf(json, "json")).map(formatJson).join(""))).toEqual(data);
  });

  test("indenting XML adds only white space between tags, once", async () => {
    const element = (depth: number): string =>
      depth > 0 && below(2)
        ? `<e a="${mix(3, [">", "'", "x"])}">${some(3, () => element(depth - 1)).join("")}</e>`
        : `<t>x${mix(4, [" ", "\n", "&lt;", ">", "y"])}x</t>`;
    const xml = `<r>${Array.from({ length: 100 }, () => element(4)).join("")}</r>`;
    const tight = (text = "") => text.replace(/>\s+</g, "><").trim();
    const formatted = formatXml(xml) ?? "";
    expect([tight(formatted), formatXml(formatted)]).toEqual([xml, formatted]);
    expect(tight((await pagesOf(xml, "xml")).map(formatXml).join(""))).toBe(xml);
  });
});
