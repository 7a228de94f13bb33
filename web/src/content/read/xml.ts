import { layOut, type Piece } from "./layout";

// Each kind of token may be cut off by the end of the text.
const token = new RegExp(
  [
    /[^<]+/,
    /<!--.*?(?:-->|$)/,
    /<!\[CDATA\[.*?(?:\]\]>|$)/,
    /<\?.*?(?:\?>|$)/,
    /<!DOCTYPE[^[>]*(?:\[.*?(?:\]\s*>|$)|>|$)/,
    /<\/?[^\s<>"'/][^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*)*>/,
    /<[^<>]*$/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "ys",
);

interface Token {
  text: string;
  kind: "open" | "close" | "text" | "space" | "other";
  /** Of an opening tag: the index of the one that closes it, and what lies directly inside. */
  end?: number;
  hasMarkup?: boolean;
  hasText?: boolean;
}

function kindOf(text: string): Token["kind"] {
  if (text.startsWith("<![CDATA[")) return "text";
  if (!text.startsWith("<")) return /^[ \t\r\n]+$/.test(text) ? "space" : "text";
  if (/^<[!?]/.test(text) || text.endsWith("/>") || !text.endsWith(">")) return "other";
  return text.startsWith("</") ? "close" : "open";
}

function nameOf({ text }: Token): string | undefined {
  return /[^\s</>]+/.exec(text)?.[0];
}

function tokensOf(xml: string): Token[] | undefined {
  const tokens: Token[] = [];
  const open: Token[] = [];
  for (token.lastIndex = 0; token.lastIndex < xml.length; ) {
    const text = token.exec(xml)?.[0];
    if (text === undefined) return undefined;
    const next: Token = { text, kind: kindOf(text) };
    const parent = next.kind === "close" ? open.pop() : open.at(-1);
    if (parent && next.kind === "close") {
      if (nameOf(parent) !== nameOf(next)) return undefined;
      parent.end = tokens.length;
    } else if (parent && next.kind !== "space") parent[next.kind === "text" ? "hasText" : "hasMarkup"] = true;
    if (next.kind === "open") open.push(next);
    tokens.push(next);
  }
  return tokens;
}

/**
 * Indents XML, or a stretch of it. An element that holds text, or has xml:space="preserve", stays as it was written.
 * It returns undefined if tags do not match.
 */
export function formatXml(xml: string): string | undefined {
  const tokens = tokensOf(xml);
  if (!tokens) return undefined;
  const pieces: Piece[] = [];
  let depth = 0;
  let keptUntil = -1;
  for (const [index, { text, kind, end, hasMarkup, hasText }] of tokens.entries()) {
    if (index <= keptUntil || kind === "text") pieces.push({ text });
    else if (kind !== "space") {
      if (kind === "close") depth--;
      pieces.push(tokens[index - 1]?.kind === "text" ? { text } : { text, depth });
      if (kind !== "open") continue;
      if (hasText || !hasMarkup || /\sxml:space\s*=\s*["']preserve/.test(text)) keptUntil = end ?? tokens.length;
      else depth++;
    }
  }
  return layOut(pieces);
}
