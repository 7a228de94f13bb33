/** Gives any part of some content. */
export interface Reader {
  size: number;
  /** Stops short at the end of the content. */
  read: (from: number, to: number, signal?: AbortSignal) => Promise<Uint8Array>;
}

export function readerOf(bytes: Uint8Array): Reader {
  return { size: bytes.length, read: async (from, to) => bytes.subarray(from, to) };
}

/** Reads at least `ahead` bytes at a time and keeps the last of them, since the server records each read as a download. */
export function buffered(inner: Reader, ahead: number): Reader {
  let kept: { from: number; bytes: Uint8Array } = { from: 0, bytes: new Uint8Array() };
  return {
    size: inner.size,
    async read(from, to, signal) {
      let part = kept;
      if (from < part.from || Math.min(to, inner.size) > part.from + part.bytes.length) {
        part = { from, bytes: await inner.read(from, Math.max(to, from + ahead), signal) };
        kept = part;
      }
      return part.bytes.subarray(from - part.from, to - part.from);
    },
  };
}

/** The most that is held whole: an image, or what gzip unpacks to. */
export const wholeLimit: number = 32 << 20;

export interface Unpacked {
  bytes: Uint8Array;
  /** Why there is no more, if that is not the end. */
  stopped?: "limit" | "damage";
}

/** Unpacks gzip up to a limit. */
export async function gunzip(packed: Reader, limit: number, signal?: AbortSignal): Promise<Unpacked> {
  // A step can grow a thousandfold before the limit is checked.
  const step = 8 << 10;
  const reader = buffered(packed, 4 << 20);
  let [at, length] = [0, 0];
  let failure: unknown;
  const steps = new ReadableStream<BufferSource>({
    async pull(controller) {
      if (at >= reader.size) return controller.close();
      const bytes = await reader.read(at, at + step, signal).catch((error: unknown) => {
        failure = error;
        throw error;
      });
      controller.enqueue(bytes.slice());
      at += step;
    },
  });
  const output = steps.pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts: BlobPart[] = [];
  let stopped: Unpacked["stopped"];
  try {
    for (let next = await output.read(); !next.done; next = await output.read()) {
      parts.push(next.value);
      length += next.value.length;
      if (length > limit) {
        stopped = "limit";
        await output.cancel();
      }
    }
  } catch {
    if (failure) throw failure;
    stopped ??= "damage";
  }
  return { bytes: new Uint8Array(await new Blob(parts).slice(0, limit).arrayBuffer()), stopped };
}
