// Where a page should begin, given some text from an arbitrary place. Each function returns an index into
// that text, or undefined if it has no good place. It looks at nothing else, so that two pages always agree
// on their border, and any page can be read without those before it.

export function lineBorder(text: string): number | undefined {
  const end = /\n|\r(?=[^\n])/.exec(text);
  return end ? end.index + 1 : undefined;
}

/** Is outside strings: a quote that is not escaped and has no punctuation after it can only open one. */
export function jsonBorder(text: string): number | undefined {
  return lineBorder(text) ?? (/(?<=[{[,:\s])"[^\s,:\]}]/.exec(text) ?? /(?<=,)/.exec(text))?.index;
}

/** Is before a tag that follows another, on a line of its own if there is one. */
export function xmlBorder(text: string): number | undefined {
  const gap = />\r?\n(?=[ \t]*<)/.exec(text) ?? />(?=<)/.exec(text);
  return gap ? gap.index + gap[0].length : lineBorder(text);
}

/** Is the start of a row, and not a line break inside quotes. */
export function rowBorder(text: string, delimiter: string): number | undefined {
  const separates = (at: number) => [delimiter, "\n", "\r"].includes(text[at] ?? "");
  // Quotes in pairs say nothing. An odd one out opens a field if text follows it, and closes one if text precedes it.
  let from = 0;
  for (const { 0: quotes, index } of text.matchAll(/"+/g)) {
    const after = index + quotes.length;
    if (quotes.length % 2 === 0 || index === 0 || after === text.length || separates(index - 1) === separates(after)) continue;
    from = separates(after) ? after : index;
    break;
  }
  let quoted = false;
  for (let at = from; at < text.length; at++) {
    if (text[at] === '"' && quoted) {
      if (text[at + 1] === '"') at++;
      else quoted = false;
    } else if (text[at] === '"') quoted = separates(at - 1);
    else if (!quoted && lineBorder(text.slice(at, at + 2)) === 1) return at + 1;
  }
  return undefined;
}
