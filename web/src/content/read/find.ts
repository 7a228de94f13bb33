import { pageCount, type Reading, readPage, textOf } from "./pages";
import { buffered, type Reader } from "./reader";

/** Matches a text as it stands, in any case. */
export function patternOf(sought: string, flags = ""): RegExp {
  return new RegExp(sought.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), `i${flags}`);
}

/** Returns the first page from `first` on that has a text, and reports each page that it comes to. */
export async function findPage(
  content: Reader,
  first: number,
  sought: string,
  reading: Reading,
  signal: AbortSignal,
  onPage: (index: number) => void,
): Promise<number | undefined> {
  const reader = buffered(content, 16 << 20);
  const pattern = patternOf(sought);
  for (let index = first; index < pageCount(reader.size); index++) {
    signal.throwIfAborted();
    onPage(index);
    if (pattern.test(textOf(await readPage(reader, index, reading, signal), reading.charset))) return index;
  }
  return undefined;
}
