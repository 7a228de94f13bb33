// Reads SQL, RecordPath and Jolt well enough to colour and complete them, even when they are half typed.

import { read, type TokenKind } from "../syntax";

export type Language = "sql" | "recordpath" | "jolt";

export interface CodeToken {
  kind: TokenKind | "keyword";
  from: number;
  to: number;
  text: string;
}

/** Those that completion offers, and that a field's name needs quotes for. */
export const sqlKeywords: ReadonlySet<string> = new Set(
  `ALL AND ANY ARRAY AS ASC BETWEEN BIGINT BOOLEAN BY CASE CAST CHAR CROSS CUBE DATE DECIMAL DESC DISTINCT DOUBLE ELSE END ESCAPE
  EXCEPT EXISTS FALSE FETCH FILTER FLOAT FOLLOWING FOR FROM FULL GROUP HAVING IN INNER INT INTEGER INTERSECT INTERVAL INTO IS JOIN
  LATERAL LEFT LIKE LIMIT NATURAL NOT NULL NULLS OFFSET ON OR ORDER OUTER OVER PARTITION PRECEDING QUALIFY RANGE RECURSIVE RIGHT
  ROLLUP ROWS SELECT SIMILAR SOME TABLE THEN TIME TIMESTAMP TO TRUE UNBOUNDED UNION UNNEST USING VALUES VARCHAR WHEN WHERE WINDOW
  WITH`.split(/\s+/),
);

type Groups = Partial<Record<"comment" | "string" | "name" | "literal" | "word", string>>;

const patterns: Record<Language, RegExp> = {
  sql: /(?<comment>--.*|\/\*[\s\S]*?(?:\*\/|$))|(?<string>'[^']*'?)|(?<name>"[^"]*"?)|(?<literal>\d[\d.]*(?:e[-+]?\d+)?)|(?<word>[\p{L}_][\p{L}\d_$]*)|\S/giu,
  recordpath:
    /(?<string>'(?:\\.?|[^'\\])*'?|"(?:\\.?|[^"\\])*"?)|\/\/|\.\.|(?<word>[^\s/[\](),'"=<>!*.]+(?:\.[^\s/[\](),'"=<>!*.]+)*)|\S/gu,
  jolt: /(?<comment>\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|(?<string>"(?:\\.?|[^"\\\n])*"?)|(?<literal>[\w.+-]+)|\S/gu,
};

/** `before` is the last token, and `after` the next character that is not a blank. */
function kindOf(language: Language, groups: Groups, before: string, after: string): CodeToken["kind"] {
  const { comment, string, name, literal, word } = groups;
  if (comment) return "comment";
  if (literal) return "literal";
  if (name) return "attribute";
  if (language === "recordpath" && (word || string) && before.endsWith("/")) return "attribute";
  if (language === "jolt" && string) {
    if (after === ":") return /^"[*&$@#]/.test(string) ? "keyword" : "attribute";
    if (string.startsWith('"=')) return "function";
  }
  if (string) return "string";
  if (!word) return "punctuation";
  if (language === "recordpath") return /^-?\d+$/.test(word) ? "literal" : "function";
  if (before !== "." && sqlKeywords.has(word.toUpperCase())) return "keyword";
  return after === "(" ? "function" : "attribute";
}

/** Expressions and parameters are read as part of a name or a string, so that their signs and quotes do not count. */
export function tokensOf(text: string, language: Language, expressions: boolean): CodeToken[] {
  let masked = "";
  for (const { from, to } of read(text, expressions).tokens) masked += text.slice(masked.length, from) + "_".repeat(to - from);
  masked += text.slice(masked.length);
  const next = /\S/g;
  const tokens: CodeToken[] = [];
  for (const { 0: text, index: from, groups = {} } of masked.matchAll(patterns[language])) {
    const to = from + text.length;
    next.lastIndex = to;
    tokens.push({ kind: kindOf(language, groups, tokens.at(-1)?.text ?? "", next.exec(masked)?.[0] ?? ""), from, to, text });
  }
  return tokens;
}

/** A name or a string without its quotes, of which the last may be missing. */
export function unquoted(text: string): string {
  return /^['"]/.test(text) ? text.slice(1, isOpen(text) ? undefined : -1).replace(/\\(['"\\])/g, "$1") : text;
}

/** Whether a token starts with a quote that it does not close. */
export function isOpen(text: string): boolean {
  return /^['"]/.test(text) && (text.length === 1 || text.at(-1) !== text[0]);
}
