export const bytesPerLine = 16;

const digits = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const letters = Array.from({ length: 256 }, (_, byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : "·"));

/** Where the letters of a line begin, and how long it is with its line break. */
const lettersAt = 2.5 * bytesPerLine + 1;
const lineLength = lettersAt + bytesPerLine + 1;

/** Digits are in groups of two bytes, as xxd has them, so that a line fits a side panel. */
export function hexDump(bytes: Uint8Array): string {
  const lines: string[] = [];
  for (let at = 0; at < bytes.length; at += bytesPerLine) {
    let [left, right] = ["", ""];
    for (const [index, byte] of bytes.subarray(at, at + bytesPerLine).entries()) {
      left += index % 2 === 0 ? digits[byte] : `${digits[byte]} `;
      right += letters[byte];
    }
    lines.push(left.padEnd(lettersAt) + right);
  }
  return lines.join("\n");
}

/** Where a byte's digits are in the dump. */
export function placeInDump(index: number): number {
  return Math.floor(index / bytesPerLine) * lineLength + Math.floor(2.5 * (index % bytesPerLine));
}
