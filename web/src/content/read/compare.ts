import { detect, type Hints, headSize, type View } from "./detect";
import { format } from "./format";
import { textOf } from "./pages";

/** The start of some content, and its whole size. */
export interface Side extends Hints {
  bytes: Uint8Array;
  size: number;
}

export interface SideText {
  text: string;
  view: View;
}

export type Comparison =
  | { kind: "binary"; firstDifference?: number }
  | { kind: "text"; firstDifference?: number; before: SideText; after: SideText; formatted: boolean };

function sideText(side: Side): SideText | undefined {
  const { view, charset, imageType } = detect(side.bytes.subarray(0, headSize), side);
  if (view === "hex" || (view === "image" && imageType !== "image/svg+xml")) return undefined;
  return {
    text: textOf({ start: 0, bytes: side.bytes }, charset, side.bytes.length < side.size),
    view: imageType ? "xml" : view,
  };
}

/** The offset of the first byte that is known to differ. */
function firstDifferenceOf(a: Side, b: Side): number | undefined {
  const shared = Math.min(a.bytes.length, b.bytes.length);
  const at = a.bytes.subarray(0, shared).findIndex((byte, index) => byte !== b.bytes[index]);
  if (at >= 0) return at;
  return a.size !== b.size && shared === Math.min(a.size, b.size) ? shared : undefined;
}

/** Prepares two contents to be shown side by side. They are formatted only if both can be. */
export function compare(a: Side, b: Side): Comparison {
  const firstDifference = firstDifferenceOf(a, b);
  const [before, after] = [sideText(a), sideText(b)];
  if (!before || !after) return { kind: "binary", firstDifference };
  const [tidyBefore, tidyAfter] = [before, after].map(({ text, view }) => (text ? format(text, view) : ""));
  if (tidyBefore === undefined || tidyAfter === undefined)
    return { kind: "text", firstDifference, before, after, formatted: false };
  return {
    kind: "text",
    firstDifference,
    before: { ...before, text: tidyBefore },
    after: { ...after, text: tidyAfter },
    formatted: true,
  };
}
