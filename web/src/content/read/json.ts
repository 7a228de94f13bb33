import { layOut, type Piece } from "./layout";

const string = /"[^"\\\n]*(?:\\.[^"\\\n]*)*(?:"|\\?$)/;
// Python writes NaN and Infinity, though JSON has neither.
const scalar = /(?:-?\d[\d.eE+-]*|true|false|null|NaN|-?Infinity)(?![^\s,\]}])/;
/** What is left of a scalar where the text was cut off. */
const stump = /(?<=[:,[]\s?)[\w-]{1,4}$/;
const token = new RegExp(`[ \\t\\r\\n]*([{}[\\],:]|${string.source}|${scalar.source}|${stump.source}|$)`, "y");

/**
 * Indents JSON, JSON lines or any stretch of them that begins outside a string. It only changes the white space
 * between tokens, so every value stays as it was written. It returns undefined for anything else.
 */
export function formatJson(json: string): string | undefined {
  const pieces: Piece[] = [];
  let depth = 0;
  let previous = ",";
  for (token.lastIndex = 0; ; ) {
    const text = token.exec(json)?.[1];
    if (!text) return text === undefined ? undefined : layOut(pieces);
    if (text === "}" || text === "]") {
      depth--;
      pieces.push(previous === "{" || previous === "[" ? { text } : { text, depth });
    } else if (text === "," || text === ":") pieces.push({ text });
    else pieces.push(previous === ":" ? { text: ` ${text}` } : { text, depth });
    if (text === "{" || text === "[") depth++;
    previous = text;
  }
}
