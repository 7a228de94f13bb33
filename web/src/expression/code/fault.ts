import { offsetAt, read } from "../syntax";
import { keysAt } from "./spots";
import { type CodeToken, type Language, tokensOf } from "./tokens";

/** Jolt's compiler names a step and the keys within it: `step 2: "items": "*": ...`. */
function keyNamedBy(message: string, tokens: CodeToken[]): CodeToken | undefined {
  const [, step, quoted = ""] = /^(?:step (\d+):? )?((?:"(?:\\.|[^"\\])*": )*)/i.exec(message) ?? [];
  const named = [...quoted.matchAll(/"((?:\\.|[^"\\])*)": /g)].map(([, key = ""]) => key.replace(/\\(["\\])/g, "$1"));
  const code = tokens.filter(({ kind }) => kind !== "comment");
  const wanted = step ? [null, ...(named.length > 0 ? ["spec", ...named] : ["operation"])] : named;
  let depth = 0;
  const starts = code.filter(({ text }) => {
    depth += Number(text === "{" || text === "[") - Number(text === "}" || text === "]");
    return text === "{" && depth === 2;
  });
  const start = step ? starts[Number(step) - 1] : code[0];
  const end = (step && starts[Number(step)]?.from) || Number.POSITIVE_INFINITY;
  let found: CodeToken | undefined;
  keysAt(code, (keys, key) => {
    const within = start && key.from > start.from && key.from < end;
    if (within && keys.length === wanted.length && JSON.stringify(keys) === JSON.stringify(wanted)) found ??= key;
  });
  return found ?? (step ? start : undefined);
}

/** The part of a text that the server's message about it names. */
export function faultIn(text: string, message: string, language: Language, expressions: boolean): CodeToken | undefined {
  if (/^in its name/i.test(message)) return undefined;
  const tokens = tokensOf(text, language, expressions);
  const place = /\b(?:line (\d+), )?column (\d+)/i.exec(message);
  if (!place) return language === "jolt" ? keyNamedBy(message, tokens) : undefined;
  const offset = offsetAt(text, Number(place[1] ?? 1), Number(place[2]));
  // The server counts in the text that expressions and parameters give, which differs from the first of them on.
  if (read(text, expressions).tokens.some(({ from }) => from <= offset)) return undefined;
  return tokens.find(({ to }) => to > offset) ?? tokens.at(-1);
}
