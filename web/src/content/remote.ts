import { Refusal, send, urlOf } from "../api/client";
import { download, downloadBlob } from "../ui/download";
import { type Reader, readerOf } from "./read/reader";
import type { ContentSource } from "./source";

type Stored = Exclude<ContentSource, { bytes: Uint8Array }>;

function routeOf(source: Stored) {
  if ("event" in source) {
    return [`GET /nifi-api/provenance-events/{id}/content/${source.event.side}`, { id: source.event.id, uuid: "" }] as const;
  }
  const { connectionId: id, uuid } = source.queued;
  return ["GET /nifi-api/flowfile-queues/{id}/flowfiles/{uuid}/content", { id, uuid }] as const;
}

async function request(
  source: Stored,
  method: "GET" | "HEAD",
  options: { headers?: Record<string, string>; signal?: AbortSignal },
) {
  const [route, variables] = routeOf(source);
  try {
    // Every GET route also answers HEAD, which the schema does not list.
    return await send(route.replace("GET", method) as typeof route, { ...variables, ...options });
  } catch (error) {
    throw explainedGone(source, error);
  }
}

/** Gives a refusal for content that has gone the words that say where to look. */
export function explainedGone(source: Stored, error: unknown): unknown {
  if (!(error instanceof Refusal && error.status === 404)) return error;
  return new Refusal(
    404,
    "queued" in source
      ? "This FlowFile has left the queue. Its lineage shows where it went, and has its content for a while."
      : "This content is no longer in the archive.",
  );
}

export function readerFor(source: ContentSource): Reader {
  if ("bytes" in source) return readerOf(source.bytes);
  return {
    size: source.size,
    async read(from, to, signal) {
      const length = Math.min(to, source.size) - from;
      if (length <= 0) return new Uint8Array();
      const response = await request(source, "GET", { headers: { Range: `bytes=${from}-${from + length - 1}` }, signal });
      if (response.status !== 206 && length < source.size) {
        await response.body?.cancel();
        throw new Error(
          "A proxy dropped the request's Range header, so this content cannot be read in parts. Download it instead.",
        );
      }
      const body = await response.arrayBuffer().catch(() => {
        throw new Refusal(0, "The connection was lost while the content was being read.");
      });
      return new Uint8Array(body);
    },
  };
}

/** Has the browser save the content. It throws if that is gone, which a browser would only call a failed download. */
export async function downloadContent(source: ContentSource): Promise<void> {
  if ("bytes" in source) {
    downloadBlob(new Blob([source.bytes.slice()], { type: "application/octet-stream" }), source.filename || "content");
    return;
  }
  await request(source, "HEAD", {});
  const [route, variables] = routeOf(source);
  download(urlOf(route, variables));
}
