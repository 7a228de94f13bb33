import type { FlowFileExcerpt } from "../api/schema";
import { detect, headSize, type RecordFormat } from "../content/read/detect";
import { excerptSource } from "../content/source";

/** The format of content that is shown as a table of records. */
export function recordsIn(excerpt: FlowFileExcerpt): RecordFormat | undefined {
  const source = excerptSource(excerpt);
  return detect(source.bytes.subarray(0, headSize), source).records;
}
