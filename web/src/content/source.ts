import type { FlowFileExcerpt } from "../api/schema";

/**
 * Where some content is: behind a URL that serves ranges, or already here.
 * `bytes` may be only the start of the content, whose whole size is `size`. By the handle `tapped`, the server can find the rest.
 */
export type ContentSource = { size: number; filename?: string; mimeType?: string } & (
  | { queued: { connectionId: string; uuid: string } }
  | { event: { id: string; side: "input" | "output" } }
  | { bytes: Uint8Array; tapped?: string }
);

/** The content that came with a sample of a tap or a preview. Memoize it. */
export function excerptSource(
  { attributes, size, text, base64 = "" }: FlowFileExcerpt,
  tapped?: string,
): ContentSource & { bytes: Uint8Array } {
  const bytes = text === undefined ? Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)) : new TextEncoder().encode(text);
  return { size, bytes, tapped, filename: attributes.filename, mimeType: attributes["mime.type"] };
}

const numbers = new WeakMap<Uint8Array, number>();
let lastNumber = 0;

/** Is equal for sources that have the same content. */
export function keyOf(source: ContentSource): string {
  if ("queued" in source) return `${source.queued.connectionId}/${source.queued.uuid}/${source.size}`;
  if ("event" in source) return `${source.event.id}/${source.event.side}`;
  if (!numbers.has(source.bytes)) numbers.set(source.bytes, ++lastNumber);
  return String(numbers.get(source.bytes));
}
