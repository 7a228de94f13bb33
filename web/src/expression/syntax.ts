// Reads a property's text well enough to colour and complete it, even when it is half typed.
// Only the server says whether it is right.

export type TokenKind = "brace" | "punctuation" | "attribute" | "function" | "string" | "literal" | "parameter" | "comment";

export interface Token {
  kind: TokenKind;
  from: number;
  to: number;
}

type Frame =
  | { kind: "expression" }
  | { kind: "call"; name: string; argument: number }
  | { kind: "string"; quote: string; subject: boolean; from: number };

export interface Reading {
  tokens: Token[];
  /** What is still open at the end, outermost first. */
  open: Frame[];
}

const signs = /\$+|#+/g;
const word = /[^${}()[\],:;/*' \t\r\n]+/y;
const blanks = /[ \t\r\n]+/y;
const opensCall = /[ \t\r\n]*\(/y;
const literal = /^(?:[-+]?\.?\d|(?:true|false|null)$)/;

class Reader {
  readonly tokens: Token[] = [];
  readonly open: Frame[] = [];
  private at = 0;
  private readonly text: string;
  private readonly expressions: boolean;

  constructor(text: string, expressions: boolean) {
    this.text = text;
    this.expressions = expressions;
    while (this.at < text.length) {
      const top = this.open.at(-1);
      if (!top) this.plain();
      else if (top.kind === "string") this.quoted(top.quote);
      else this.code(top);
    }
  }

  private take(kind: TokenKind, to = this.at + 1): void {
    if (to > this.at) this.tokens.push({ kind, from: this.at, to });
    this.at = to;
  }

  private after(mark: string): number {
    return this.text.indexOf(mark, this.at) + 1 || this.text.length;
  }

  private match(pattern: RegExp, at = this.at): string {
    pattern.lastIndex = at;
    return pattern.exec(this.text)?.[0] ?? "";
  }

  private last(): string {
    const token = this.tokens.findLast(({ kind }) => kind !== "comment");
    return token ? this.text.slice(token.from, token.to) : "";
  }

  private begin(): void {
    this.take("brace", this.at + 2);
    this.open.push({ kind: "expression" });
  }

  /** An even number of signs before a brace escapes it. */
  private plain(): void {
    const run = this.match(signs);
    this.at = run ? signs.lastIndex : this.text.length;
    if (run.length % 2 === 0 || this.text[this.at] !== "{" || (run[0] === "$" && !this.expressions)) return;
    this.at--;
    if (run[0] === "$") this.begin();
    else this.take("parameter", this.after("}"));
  }

  private quoted(quote: string, end = this.at): void {
    const { text } = this;
    while (end < text.length && text[end] !== quote && !text.startsWith("${", end)) {
      end += text[end] === "\\" || text.startsWith("$$", end) ? 2 : 1;
    }
    const closes = text[end] === quote;
    this.take("string", Math.min(closes ? end + 1 : end, text.length));
    if (closes) this.open.pop();
    else if (end < text.length) this.begin();
  }

  private code(top: Frame): void {
    const { text, at } = this;
    const space = this.match(blanks);
    const sign = text[at] as string;
    if (space) this.at += space.length;
    else if (text.startsWith("${", at)) this.begin();
    else if (text.startsWith("#{", at)) this.take("parameter", this.after("}"));
    else if (sign === "#" && text.includes("\n", at)) this.take("comment", this.after("\n"));
    else if (sign === "'" || sign === '"') {
      this.open.push({ kind: "string", quote: sign, subject: this.last() === "${", from: at + 1 });
      this.quoted(sign, at + 1);
    } else if (sign === "}") {
      this.open.length = this.open.findLastIndex(({ kind }) => kind === "expression");
      this.take("brace");
    } else this.wordOrPunctuation(top, sign);
  }

  private wordOrPunctuation(top: Frame, sign: string): void {
    const name = this.match(word);
    const end = this.at + name.length;
    if (name) {
      if (this.last() === ":" || this.match(opensCall, end)) this.take("function", end);
      else this.take(top.kind === "call" && literal.test(name) ? "literal" : "attribute", end);
      return;
    }
    if (sign === "(") this.open.push({ kind: "call", name: this.last(), argument: 0 });
    else if (sign === ")" && top.kind === "call") this.open.pop();
    else if (sign === "," && top.kind === "call") top.argument++;
    this.take("punctuation");
  }
}

/** Without `expressions`, only references to parameters are found. */
export function read(text: string, expressions: boolean): Reading {
  const { tokens, open } = new Reader(text, expressions);
  return { tokens, open };
}

/** What can be completed at a place, and where the part that is typed starts. */
export interface Spot {
  wants: "subject" | "quoted subject" | "function" | "parameter";
  from: number;
}

export function spotAt(text: string, caret: number, expressions: boolean): Spot | undefined {
  const { tokens, open } = read(text.slice(0, caret), expressions);
  const [last, top] = [tokens.at(-1), open.at(-1)];
  if (!last) return undefined;
  if (last.kind === "parameter" && text[last.to - 1] !== "}") return { wants: "parameter", from: last.from + 2 };
  if (top?.kind === "string")
    return top.subject && last.from < top.from ? { wants: "quoted subject", from: top.from } : undefined;
  if (!top) return undefined;
  const typing = last.to === caret && (last.kind === "attribute" || last.kind === "function");
  const lead = typing ? tokens.at(-2) : last;
  const sign = lead && text.slice(lead.from, lead.to);
  const from = typing ? last.from : caret;
  if (sign === ":") return { wants: "function", from };
  return sign === "${" ? { wants: "subject", from } : undefined;
}

/** The function whose name the caret touches, or else the innermost one whose arguments it is in. */
export function callAt(text: string, caret: number): { name: string; argument?: number } | undefined {
  const named = read(text, true).tokens.find(({ kind, from, to }) => kind === "function" && from <= caret && caret <= to);
  if (named) return { name: text.slice(named.from, named.to) };
  const call = read(text.slice(0, caret), true).open.findLast((frame) => frame.kind === "call");
  return call && { name: call.name, argument: call.argument };
}

/** An attribute's name as a subject, in quotes if it needs them. */
export function asSubject(name: string, isFunction: boolean): string {
  const bare = /^[^\s\d#"${}()[\],:;/*'+.-][^\s${}()[\],:;/*']*$/.test(name) && !literal.test(name) && !isFunction;
  return bare ? name : `'${escapeQuoted(name, "'")}'`;
}

const escapes: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t" };

export function escapeQuoted(text: string, quote: string): string {
  return text.replace(/[\\'"\n\r\t]/g, (sign) => (sign !== quote && /['"]/.test(sign) ? sign : `\\${escapes[sign] ?? sign}`));
}

/** The server's lines and columns count code points from 1. */
export function offsetAt(text: string, line: number, column: number): number {
  const lines = text.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  return start + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
}

/** The part to mark for an error that the server places by line and column. */
export function errorRange(text: string, line: number, column: number): { from: number; to: number } {
  const from = Math.max(0, Math.min(offsetAt(text, line, column), text.length - 1));
  const token = read(text, true).tokens.find((each) => each.from <= from && from < each.to);
  return { from: token?.from ?? from, to: token?.to ?? Math.min(from + 1, text.length) };
}
