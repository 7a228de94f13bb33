import { jsonBorder, lineBorder, rowBorder, xmlBorder } from "./borders";
import type { View } from "./detect";
import type { Reader } from "./reader";

/** Page n begins within `slack` bytes after n × `size`, at the start of a line or a row if there is one. */
export interface Grid {
  size: number;
  slack: number;
}

export const usualGrid: Grid = { size: 512 << 10, slack: 64 << 10 };

/** How content is being read. */
export interface Reading {
  view: View;
  charset: string;
  delimiter: string;
}

export interface ContentPage {
  index: number;
  /** The offset of its first byte. */
  start: number;
  bytes: Uint8Array;
  /** A line or a row that found no end within the slack comes from the page before, or goes on to the next. */
  broken: boolean;
}

export function pageCount(size: number, grid: Grid = usualGrid): number {
  return Math.max(1, Math.ceil((size - grid.slack) / grid.size));
}

function unitWidth(charset: string): number {
  return charset.startsWith("utf-16") ? 2 : 1;
}

/** One character for each unit of the encoding, so that an index gives an offset. Only ASCII keeps its meaning. */
function unitsOf(bytes: Uint8Array, charset: string): string {
  if (unitWidth(charset) === 1) return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const unitAt = (_: unknown, index: number) => String.fromCharCode(data.getUint16(2 * index, charset === "utf-16le"));
  return Array.from({ length: bytes.length >> 1 }, unitAt).join("");
}

function characterBorder(units: string, charset: string): number {
  if (charset === "utf-8") return /^[\x80-\xbf]{0,3}/.exec(units)?.[0].length ?? 0;
  if (unitWidth(charset) === 2) return /^[\udc00-\udfff]/.test(units) ? 1 : 0;
  // In Shift_JIS, GBK and their like, no byte below "0" is part of another character.
  return units.search(/[^0-\xff]/) + 1;
}

function borderIn(bytes: Uint8Array, { view, charset, delimiter }: Reading): { at: number; broken: boolean } {
  if (view === "hex") return { at: 0, broken: false };
  const units = unitsOf(bytes, charset);
  const find = view === "table" ? rowBorder : view === "json" ? jsonBorder : view === "xml" ? xmlBorder : lineBorder;
  const found = find(units, delimiter);
  return { at: (found ?? characterBorder(units, charset)) * unitWidth(charset), broken: found === undefined };
}

export async function readPage(
  reader: Reader,
  index: number,
  reading: Reading,
  signal?: AbortSignal,
  grid: Grid = usualGrid,
): Promise<ContentPage> {
  const from = index * grid.size;
  const window = await reader.read(from, from + grid.size + grid.slack, signal);
  const first = index === 0 ? undefined : borderIn(window.subarray(0, grid.slack), reading);
  const last = index >= pageCount(reader.size, grid) - 1 ? undefined : borderIn(window.subarray(grid.size), reading);
  return {
    index,
    start: from + (first?.at ?? 0),
    bytes: window.subarray(first?.at, last && grid.size + last.at),
    broken: Boolean(first?.broken || last?.broken),
  };
}

/** Reads the page that holds a byte. */
export async function readPageAt(reader: Reader, offset: number, reading: Reading, signal?: AbortSignal): Promise<ContentPage> {
  const index = Math.min(Math.floor(offset / usualGrid.size), pageCount(reader.size) - 1);
  const page = await readPage(reader, index, reading, signal);
  return offset < page.start ? readPage(reader, index - 1, reading, signal) : page;
}

/** Decodes bytes from the start of a page, with every line ending as \n. `cut` leaves out a last, partial character. */
export function textOf({ start, bytes }: Pick<ContentPage, "start" | "bytes">, charset: string, cut = false): string {
  return new TextDecoder(charset, { ignoreBOM: start > 0 }).decode(bytes, { stream: cut }).replace(/\r\n?/g, "\n");
}

/** Reads "1048576", "0x100000", "1.5 GB" or "50%". */
export function parseOffset(text: string, size: number): number | undefined {
  const tidy = text.trim().toLowerCase();
  if (/^0x[\da-f]+$/.test(tidy)) return Number(tidy);
  const [, number, unit] = /^((?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?)\s*(%|[kmgt]?)b?$/.exec(tidy) ?? [];
  if (number === undefined) return undefined;
  const scale = unit === "%" ? (size - 1) / 100 : 1024 ** ["", "k", "m", "g", "t"].indexOf(unit ?? "");
  return Math.floor(Number(number.replaceAll(",", "")) * scale);
}
