import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { compare } from "./compare";
import { columnNames, delimiterOf, headingOf, rowsOf } from "./csv";
import { detect } from "./detect";
import { findPage } from "./find";
import { hexDump, placeInDump } from "./hex";
import { formatJson } from "./json";
import { placeAfter } from "./layout";
import { parseOffset, readPageAt, textOf } from "./pages";
import { gunzip, type Reader, readerOf } from "./reader";
import { formatXml } from "./xml";

const bytesOf = (text: string, encoding: BufferEncoding = "utf8") => new Uint8Array(Buffer.from(text, encoding));

describe("the choice of a view", () => {
  test.each([
    ['{"a": 1}', { filename: "a.csv", mimeType: "text/csv" }, "json"],
    ["[1, 2]", {}, "json"],
    ["[2027-01-31 09:00] started", {}, "text"],
    ["[1] started", {}, "text"],
    ["<order id='1'/>", {}, "xml"],
    ["<html><p>", {}, "text"],
    ["<?xml version='1.0'?><!-- c --><svg xmlns='x'/>", {}, "image"],
    ["a,b", { filename: "A.CSV" }, "table"],
    ["a\tb", { mimeType: "text/tab-separated-values; charset=utf-8" }, "table"],
    ["42", { mimeType: "application/vnd.api+json" }, "json"],
    ["plain", { filename: "csv", mimeType: "image/png" }, "text"],
    ["PK\x03\x04\0\0", { filename: "a.csv" }, "hex"],
    ["\x89PNG\r\n\x1a\n\0", { filename: "a.txt" }, "image"],
    ["id,name\n1,Bo\0\n", { filename: "a.csv" }, "table"],
    ["BMW,Audi", {}, "text"],
    ["Gr\xfc\xdfe aus K\xf6ln", {}, "text"],
  ])("%j with %j is %s", (text, hints, view) => expect(detect(bytesOf(text, "latin1"), hints).view).toBe(view));

  test.each([
    ["Obj\x01\x04avro.schema", { filename: "a.csv" }, "avro"],
    ["PAR1\x15\x04", {}, "parquet"],
    ["PAR1,PAR2\n1,2", { filename: "a.parquet" }, undefined],
    ["PK\x03\x04\0\0\0\0xl/workbook.xml", {}, "excel"],
    ["PK\x03\x04\0\0\0\0word/document.xml", {}, undefined],
    ["\xd0\xcf\x11\xe0\0\0\0\0", { mimeType: "application/vnd.ms-excel" }, "excel"],
    ["a,b\n1,2", { mimeType: "application/vnd.ms-excel" }, undefined],
    ["\0\0\0\0", { mimeType: "application/avro-binary" }, "avro"],
  ])("%j with %j has the records of %s", (text, hints, format) =>
    expect(detect(bytesOf(text, "latin1"), hints).records).toBe(format),
  );

  test("takes the character set from a mark, then the type, then a declaration", () => {
    const latin = { mimeType: 'text/plain; charset="ISO-8859-1"' };
    expect(detect(bytesOf('\uFEFF{"a":1}', "utf16le"), latin)).toEqual({ view: "json", charset: "utf-16le" });
    expect(detect(bytesOf("a"), latin).charset).toBe("windows-1252");
    expect(detect(bytesOf('<?xml version="1.0" encoding="Shift_JIS"?><a/>'), {}).charset).toBe("shift_jis");
    expect(detect(bytesOf("a"), { mimeType: "text/plain; charset=nonsense" }).charset).toBe("utf-8");
  });
});

describe("formatting", () => {
  test("keeps JSON's numbers, escapes and duplicate keys as they were written", () => {
    expect(formatJson('{"a":12345678901234567890,"a":1.10E+2,"\\u00e9":"\\" ,{",  "e":[ ],"n":[null]}\n1')).toBe(
      '{\n  "a": 12345678901234567890,\n  "a": 1.10E+2,\n  "\\u00e9": "\\" ,{",\n  "e": [],\n  "n": [\n    null\n  ]\n}\n1',
    );
  });

  test("formats JSON that was cut off anywhere, and nothing else", () => {
    const json = '{"a":[true,false,-1.5e3,"x\\"y"],"b": null}';
    for (let end = 1; end <= json.length; end++) {
      expect(formatJson(json.slice(0, end))?.replace(/\s/g, "")).toBe(json.slice(0, end).replace(/\s/g, ""));
    }
    for (const other of ["{a: 1}", "hello", '{"a": "one\ntwo"}']) expect(formatJson(other)).toBeUndefined();
  });

  test("leaves the text of XML alone", () => {
    const kept = [
      "<p>a <b>b</b> c</p>",
      "<s> </s>",
      "<c><![CDATA[<x><y>]]></c>",
      "<q xml:space='preserve'><i/> <i/></q>",
      "<!-- <z> -->",
    ];
    const doctype = '<!DOCTYPE a [<!ENTITY e "<b>">]>';
    expect(formatXml(`${doctype}<a t="1>0">${kept.join("")}</a>`)).toBe(`${doctype}\n<a t="1>0">\n  ${kept.join("\n  ")}\n</a>`);
    expect(formatXml("x</b></a><a><b/><c d='")).toBe("x</b>\n</a>\n<a>\n  <b/>\n  <c d='");
    expect(formatXml("<a><b></a>")).toBeUndefined();
  });

  test("gives up on nesting that would multiply the size, and copes with one enormous token", () => {
    expect(formatJson("[".repeat(500_000))).toBeUndefined();
    expect(formatXml("<a>".repeat(150_000))).toBeUndefined();
    const escapes = `"${"\\n".repeat(280_000)}"`;
    expect(formatJson(escapes)).toBe(escapes);
    expect(formatXml("<!--".repeat(100_000))).toHaveLength(400_000);
  });

  test("finds a place again after formatting, and in a hex dump", () => {
    const formatted = formatJson('{"a":1,"b":2}') ?? "";
    expect(formatted.slice(placeAfter('{"a":1,', formatted))).toBe('"b": 2\n}');
    const dump = hexDump(Uint8Array.from({ length: 40 }, (_, index) => index));
    expect(dump.slice(placeInDump(35), placeInDump(35) + 2)).toBe("23");
  });
});

describe("tables", () => {
  test.each([
    ["id;price\n1;1,5\n2;2,5\n", ";", [], ["id", "price"]],
    ["Sales, by month\n\nid\tname\n1\ta\n2\tb\n", "\t", ["Sales, by month"], ["id", "name"]],
    ["Sales,,\n,,\nid,name,note\n1,a,\n", ",", ["Sales"], ["id", "name", "note"]],
    ["sep=;\na;b,c,d\n", ";", [], ["a", "b,c,d"]],
    [",value\n0,a\n", ",", [], ["", "value"]],
    ['name\n"Ng, A"\nBo\n', ",", [], ["name"]],
  ])("reads the start of %j", (text, delimiter, titles, names) => {
    expect(delimiterOf(text)).toBe(delimiter);
    expect(headingOf(text, delimiter)).toEqual({ titles, names });
  });

  test("reads a mark, CRLF, quotes and empty rows", () => {
    const text = textOf({ start: 0, bytes: bytesOf('\uFEFFa,b\r\n\r\n"1\r\n2","x""y"\r\n,\r\n007,\r\n') }, "utf-8");
    expect(rowsOf(text, ",")).toEqual({
      rows: [
        ["a", "b"],
        ["1\n2", 'x"y'],
        ["007", ""],
      ],
      badQuotes: false,
    });
    expect(rowsOf('a,"b\n1,2\n', ",").badQuotes).toBe(true);
    expect(rowsOf('1, "Ng, A","x, ""y"", z"', ",").rows).toEqual([["1", "Ng, A", 'x, "y", z']]);
    expect(columnNames(["a", "a", "", "Row"], 5)).toEqual(["a", "a (2)", "Column 3", "Row (4)", "Column 5"]);
  });
});

describe("large content", () => {
  const reading = { view: "text", charset: "utf-8", delimiter: "," } as const;

  test("any offset of 10 GB is a few bounded reads away", async () => {
    let read = 0;
    const lines: Reader = {
      size: 10 * 2 ** 30,
      async read(from, to) {
        read += to - from;
        return Uint8Array.from({ length: Math.min(to, this.size) - from }, (_, at) => ((from + at) % 100 === 99 ? 10 : 97));
      },
    };
    for (const offset of [9 * 2 ** 30 + 1, lines.size - 1]) {
      const { start, bytes } = await readPageAt(lines, offset, reading);
      expect([start % 100, start <= offset, offset < start + bytes.length]).toEqual([0, true, true]);
    }
    expect(read).toBeLessThan(2 << 20);
  });

  test("a search goes on to the page that has the text", async () => {
    const reader = readerOf(bytesOf(`${"line\n".repeat(250_000)}A.B\n`));
    const find = (sought: string) => findPage(reader, 1, sought, reading, new AbortController().signal, () => {});
    expect([await find("a.b"), await find("l.ne")]).toEqual([2, undefined]);
  });

  test("offsets are read as people write them", () => {
    const offsets = ["4096", " 0x1F ", "1.5 KB", "2m", "1,000", "100%", "1,5 KB", "-1", ""].map((text) => parseOffset(text, 201));
    expect(offsets).toEqual([4096, 31, 1536, 2 << 20, 1000, 200, undefined, undefined, undefined]);
  });

  test("gzip stops at the limit, and tells damage from a failed read", async () => {
    const packed = new Uint8Array(gzipSync("a".repeat(5_000_000)));
    expect(await gunzip(readerOf(packed), 1000)).toEqual({ bytes: bytesOf("a".repeat(1000)), stopped: "limit" });
    expect((await gunzip(readerOf(packed), 5_000_000)).stopped).toBeUndefined();
    expect((await gunzip(readerOf(packed.subarray(0, 900)), 5_000_000)).stopped).toBe("damage");
    await expect(gunzip({ size: 9, read: () => Promise.reject(new Error("gone")) }, 10)).rejects.toThrow("gone");
  });
});

test("two contents are formatted only if both can be", () => {
  const side = (text: string) => ({ bytes: bytesOf(text), size: text.length });
  expect(compare(side('{"a":1}'), side('{"a": 1}'))).toMatchObject({ formatted: true, firstDifference: 5 });
  expect(compare(side('{"a":1}'), side("a"))).toMatchObject({ formatted: false, before: { text: '{"a":1}' } });
  expect(compare(side("a\0\0"), side("a\0\0b"))).toEqual({ kind: "binary", firstDifference: 3 });
  expect(compare(side("a"), side("a")).firstDifference).toBeUndefined();
});
