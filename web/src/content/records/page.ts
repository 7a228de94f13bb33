import { call, type Draft } from "../../api/client";
import type { Records, RecordsRequest, RecordValue } from "../../api/schema";
import { takingTurns } from "../../expression/turns";
import type { Opened } from "../open";
import type { RecordFormat } from "../read/detect";
import { explainedGone } from "../remote";
import type { ContentSource } from "../source";

export const formatNames: Record<RecordFormat, string> = { avro: "Avro", parquet: "Parquet", excel: "Excel" };

export interface Wanted {
  offset: number;
  sheet?: string;
  /** A workbook's row that names the columns, or 0. */
  headerRow: number;
}

export const pageSize = 200;
const inTurn = takingTurns();

function base64Of(bytes: Uint8Array): string {
  const step = 3 << 12;
  const parts = Array.from({ length: Math.ceil(bytes.length / step) }, (_, at) => bytes.subarray(at * step, (at + 1) * step));
  return parts.map((part) => btoa(String.fromCharCode(...part))).join("");
}

/** Whether the server can find all of the content, of which this page may have only the start. */
export function reachesAll(source: ContentSource, { shortfall, unpacked }: Opened): boolean {
  return shortfall === undefined || (!unpacked && "bytes" in source && source.tapped !== undefined);
}

function whereIs(source: ContentSource, { unpacked }: Opened): Draft<RecordsRequest> {
  if (unpacked) return { flowFile: { base64: base64Of(unpacked) } };
  if ("queued" in source) return { flowFile: source.queued };
  if ("event" in source) return { flowFile: { eventId: Number(source.event.id), side: source.event.side } };
  return source.tapped ? { tapped: source.tapped } : { flowFile: { base64: base64Of(source.bytes) } };
}

export function readRecords(source: ContentSource, content: Opened, wanted: Wanted, signal: AbortSignal): Promise<Records> {
  const body = { ...whereIs(source, content), ...wanted, format: content.detected.records, limit: pageSize };
  return inTurn(signal, () => call("POST /runnel-api/records", { body, signal })).catch((error: unknown) => {
    throw "bytes" in source ? error : explainedGone(source, error);
  });
}

export const isNull = ({ kind }: RecordValue): boolean => kind === "null" || kind === "missing";
export const isNumber = ({ kind }: RecordValue): boolean => /^(byte|short|int|long|bigint|float|double|decimal)$/.test(kind);

/** A value as JSON, with its digits as they came. */
export function jsonOf(value: RecordValue): string {
  const { kind, text = "", truncated } = value;
  if (isNull(value)) return "null";
  if (truncated) return JSON.stringify(`${text}…`);
  const bare = /^(boolean|record|array|map)$/.test(kind) || (isNumber(value) && /\d$/.test(text));
  return bare ? text : JSON.stringify(text);
}
