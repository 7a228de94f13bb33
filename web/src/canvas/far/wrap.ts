/**
 * Breaks text into at most some lines of a width: at spaces and signs, or between the words of a name such as SplitJson.
 * What is left over is cut, with an ellipsis.
 */
export function wrap(text: string, width: number, most: number, widthOf: (letter: string) => number): string[] {
  const lines: string[] = [];
  let rest = text.trim();
  while (rest && lines.length < most) {
    const last = lines.length === most - 1;
    let [end, used, gap, cut] = [0, 0, 0, 0];
    for (const letter of rest) {
      if (letter === "\n") break;
      const before = rest[end - 1] ?? "";
      if (letter === " " || /[-_/.]/.test(before) || (/[a-z]/.test(before) && /[A-Z]/.test(letter))) gap = end;
      used += widthOf(letter);
      if (used > width && end > 0) break;
      end += letter.length;
      if (used + widthOf("…") <= width) cut = end;
    }
    if (last && end < rest.length) return [...lines, `${rest.slice(0, cut).trimEnd()}…`];
    if (end < rest.length && rest[end] !== "\n" && gap > 0) end = gap;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).replace(/^ *\n?/, "");
  }
  return lines;
}
