export type View = "text" | "json" | "xml" | "table" | "image" | "hex";

/** The formats whose records the server reads. */
export type RecordFormat = "avro" | "parquet" | "excel";

export interface Detected {
  view: View;
  /** As TextDecoder names it. */
  charset: string;
  /** The media type under which it can be drawn. */
  imageType?: string;
  records?: RecordFormat;
}

export interface Hints {
  filename?: string;
  mimeType?: string;
}

/** How many of the first bytes decide. */
export const headSize = 4096;

const imageMarks: [RegExp, string][] = [
  [/^\x89PNG\r\n/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8[79]a/, "image/gif"],
  [/^RIFF.{4}WEBP/s, "image/webp"],
  [/^.{4}ftypavi[fs]/s, "image/avif"],
  [/^BM.{4}\0{4}/s, "image/bmp"],
];

const viewsByName: [RegExp, View][] = [
  [/\b(json|jsonl|ndjson|geojson|avsc)$/, "json"],
  [/\b(xml|xsd|xslt?|rss|kml|gpx)$/, "xml"],
  [/\b(csv|tsv|tab-separated-values)$/, "table"],
];

const recordsByName: [RegExp, RecordFormat][] = [
  [/\bavro(-binary|\+binary)?$/, "avro"],
  [/\bparquet$/, "parquet"],
  [/\b(xls[xm]?|ms-excel|ms-excel\.sheet\.macroenabled\.12|spreadsheetml\.sheet)$/, "excel"],
];

/** A workbook is a ZIP file with a folder xl. */
function recordsByMark(head: Uint8Array): RecordFormat | undefined {
  const start = String.fromCharCode(...head);
  if (start.startsWith("Obj\x01")) return "avro";
  if (start.startsWith("PAR1\x15")) return "parquet";
  return start.startsWith("PK\x03\x04") && /\0xl\/\w/.test(start) ? "excel" : undefined;
}

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b && head[2] === 8;
}

function known(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined; // the next source decides, and the user can choose
  }
}

function charsetOf(start: string, mimeType: string): string {
  if (start.startsWith("\xef\xbb\xbf")) return "utf-8";
  if (start.startsWith("\xff\xfe")) return "utf-16le";
  if (start.startsWith("\xfe\xff")) return "utf-16be";
  // A declaration that reads as ASCII is not in UTF-16, whatever it says.
  const declared = /^<\?xml[^>]*encoding\s*=\s*["'](?!utf-16)([\w-]+)/i.exec(start)?.[1];
  return known(/charset\s*=\s*"?([\w-]+)/.exec(mimeType)?.[1]) ?? known(declared) ?? "utf-8";
}

function isBinary(text: string): boolean {
  const odd = text.match(/(?!\s)[\p{Cc}\uFFFD]/gu)?.length ?? 0;
  const zeros = text.split("\0").length - 1;
  return zeros > Math.max(1, text.length / 50) || odd > Math.max(2, text.length / 4);
}

function viewByLook(text: string): View | undefined {
  if (/^\s*(\{\s*["}]|\[\s*([[\]{"]|(-?[\d.]+|true|false|null)\s*(,|\]\s*$)))/.test(text)) return "json";
  if (/^\s*<(\?xml|!--|(?!html)[a-z_][\w:.-]*[\s/>])/i.test(text)) return "xml";
  return undefined;
}

/** Chooses a view. The bytes overrule a name, since a flow changes content and often leaves its name and type behind. */
export function detect(head: Uint8Array, { filename = "", mimeType = "" }: Hints): Detected {
  const start = String.fromCharCode(...head.subarray(0, 256));
  const charset = charsetOf(start, mimeType.toLowerCase());
  const imageType = imageMarks.find(([mark]) => mark.test(start))?.[1];
  if (imageType) return { view: "image", charset, imageType };
  const text = new TextDecoder(charset).decode(head, { stream: true });
  const names = [mimeType.replace(/\s*;.*/s, ""), /\.[^.]*$/.exec(filename)?.[0] ?? ""];
  const byName = <T>(table: [RegExp, T][]) =>
    names.flatMap((name) => table.filter(([ending]) => ending.test(name.toLowerCase())).map(([, found]) => found))[0];
  const binary = isBinary(text);
  const records = recordsByMark(head) ?? (binary && !isGzip(head) ? byName(recordsByName) : undefined);
  if (records) return { view: "table", charset, records };
  if (binary) return { view: "hex", charset };

  const looks = viewByLook(text);
  if (looks === "xml" && /^[^<]*(<[?!][^<]*)*<svg[\s>]/.test(text)) return { view: "image", charset, imageType: "image/svg+xml" };
  return { view: looks ?? byName(viewsByName) ?? "text", charset };
}
