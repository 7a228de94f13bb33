import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { formatBytes } from "../ui/format";
import { type Detected, detect, headSize, isGzip } from "./read/detect";
import { usualGrid } from "./read/pages";
import { buffered, gunzip, type Reader, readerOf, wholeLimit } from "./read/reader";
import { readerFor } from "./remote";
import type { ContentSource } from "./source";

/** Content whose start has been read. */
export interface Opened {
  reader: Reader;
  start: Uint8Array;
  detected: Detected;
  gzip: boolean;
  /** What the gzip holds, if that is what is read. */
  unpacked?: Uint8Array;
  /** Why the reader does not have all of it. */
  shortfall?: string;
}

/** Content is large and never changes, so it is read once and forgotten with the component that shows it. */
export function useContentRead<T>(key: unknown[], read: (signal: AbortSignal) => Promise<T>, keep = false): UseQueryResult<T> {
  return useQuery<T>({
    queryKey: ["content", useId(), ...key],
    queryFn: ({ signal }) => read(signal),
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
    structuralSharing: false,
    placeholderData: keep ? (previous) => previous : undefined,
  });
}

function excerptNote(has: number, size: number): string | undefined {
  if (has >= size) return undefined;
  return has === 0
    ? `None of its ${formatBytes(size)} was kept.`
    : `Only the first ${formatBytes(has)} of ${formatBytes(size)} was kept.`;
}

export async function openContent(source: ContentSource, unpack: boolean, signal: AbortSignal): Promise<Opened> {
  // The first page comes with the same request.
  let reader = buffered(readerFor(source), usualGrid.size + usualGrid.slack);
  let start = await reader.read(0, usualGrid.slack, signal);
  let shortfall = excerptNote(reader.size, source.size);
  let { filename } = source;
  const gzip = isGzip(start);
  let unpacked: Uint8Array | undefined;
  if (gzip && unpack) {
    const { bytes, stopped } = await gunzip(reader, wholeLimit, signal);
    [reader, start, filename] = [readerOf(bytes), bytes.subarray(0, usualGrid.slack), filename?.replace(/\.gz(ip)?$/i, "")];
    unpacked = bytes;
    if (stopped === "limit") shortfall = `Only the first ${formatBytes(wholeLimit)} is unpacked. Download it for the rest.`;
    if (stopped === "damage") {
      shortfall ??= `Unpacking stopped after ${formatBytes(bytes.length)}: the gzip is damaged, or has several members.`;
    }
  }
  return { reader, start, gzip, unpacked, shortfall, detected: detect(start.subarray(0, headSize), { ...source, filename }) };
}
