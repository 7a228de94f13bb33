/** A piece of formatted text. With a `depth` it begins a line, and otherwise it follows the piece before. */
export interface Piece {
  text: string;
  depth?: number;
}

/** Deep nesting multiplies the size of a text, so formatting gives up at this length. */
const longest = 16 << 20;

/** Joins pieces. Depths may be negative, where a page closes what an earlier one opened. */
export function layOut(pieces: Piece[]): string | undefined {
  const least = pieces.reduce((low, { depth = low }) => Math.min(low, depth), 0);
  let out = "";
  for (const { text, depth } of pieces) {
    if (depth !== undefined) out += (out ? "\n" : "") + "  ".repeat(depth - least);
    out += text;
    if (out.length > longest) return undefined;
  }
  return out;
}

/** Finds in a text the place where `before` ends, though formatting has changed the white space of one of them. */
export function placeAfter(before: string, text: string): number {
  let left = before.replace(/\s+/g, "").length;
  for (const { 0: word, index } of text.matchAll(/\S+/g)) {
    if (left < word.length) return index + left;
    left -= word.length;
  }
  return text.length;
}
