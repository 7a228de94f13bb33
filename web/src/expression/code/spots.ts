// What can be completed at the end of a text.

import type { RecordField } from "../../api/schema";
import { type CodeToken, isOpen, type Language, tokensOf, unquoted } from "./tokens";

export interface CodeSpot {
  /** Where the part that is typed starts, after any quote. */
  from: number;
  quote?: string;
  /** The names that lead to the record whose fields fit here, or "any" for those at every depth. */
  fields?: string[] | "any";
  /** What else fits. */
  words?: "functions" | "sql" | "operations" | "step";
}

/** `typing` is the name or string that ends at the caret, and `tokens` are those before it. */
type Finder = (tokens: CodeToken[], typing: string) => Omit<CodeSpot, "from" | "quote"> | undefined;

const inSql: Finder = (tokens, typing) => {
  // What follows AS is a new name.
  if (typing.startsWith("'") || tokens.at(-1)?.text.toUpperCase() === "AS") return undefined;
  const fields: string[] = [];
  for (let at = tokens.length - 1; tokens[at]?.text === "."; at -= 2) fields.unshift(unquoted(tokens[at - 1]?.text ?? ""));
  return { fields, words: fields.length > 0 || typing.startsWith('"') ? undefined : "sql" };
};

const inPath: Finder = (tokens, typing) => {
  const last = tokens.at(-1)?.text;
  if (last === "//") return { fields: "any" };
  if (last !== "/") return isOpen(typing) ? undefined : { words: "functions" };
  let path: string[] = [];
  const predicates: string[][] = [];
  tokens.forEach(({ kind, text }, at) => {
    const stepped = tokens[at - 1]?.text === "/";
    if (kind === "attribute") path = [...path, unquoted(text)];
    else if (text === "[") [, path] = [predicates.push(path), []];
    else if (text === "]") path = predicates.pop() ?? [];
    else if (text === "." || text === "..")
      path = (stepped ? path : (predicates.at(-1) ?? [])).slice(0, text === "." ? undefined : -1);
    else if (text !== "/") path = [];
  });
  return { fields: path };
};

/** The keys that lead to the end of some JSON. An array has none, and an object has "" until its first. */
export function keysAt(
  tokens: CodeToken[],
  visit?: (keys: (string | undefined)[], key: CodeToken) => void,
): (string | undefined)[] {
  const keys: (string | undefined)[] = [];
  tokens.forEach((token, at) => {
    if (token.text === "{" || token.text === "[") keys.push(token.text === "{" ? "" : undefined);
    else if (token.text === "}" || token.text === "]") keys.pop();
    else if (tokens[at + 1]?.text === ":" && keys.length > 0) {
      keys[keys.length - 1] = unquoted(token.text);
      visit?.(keys, token);
    }
  });
  return keys;
}

const inJolt: Finder = (tokens, typing) => {
  if (!isOpen(typing)) return undefined;
  const keys = keysAt(tokens);
  const chain = keys[0] === undefined;
  const inStep = chain && keys.length === 2;
  if (keys.at(-1) === undefined || tokens.at(-1)?.text === ":") {
    if (inStep) return keys[1] === "operation" ? { words: "operations" } : undefined;
    return /^"=\w*$/.test(typing) ? { words: "functions" } : undefined;
  }
  return inStep ? { words: "step" } : { fields: keys.slice(chain ? 2 : 0, -1).filter((key) => key !== undefined) };
};

const finders: Record<Language, Finder> = { sql: inSql, recordpath: inPath, jolt: inJolt };

export function codeSpotAt(before: string, language: Language, expressions: boolean): CodeSpot | undefined {
  const all = tokensOf(before, language, expressions);
  const last = all.at(-1);
  const typing = last?.to === before.length && last.kind !== "punctuation" ? last : undefined;
  const { text = "", from = before.length, kind } = typing ?? {};
  const quote = /^['"]/.exec(text)?.[0];
  if (kind === "comment" || kind === "literal" || (quote && !isOpen(text))) return undefined;
  const found = finders[language](
    all.filter((token) => token !== typing && token.kind !== "comment"),
    text,
  );
  const lead = language === "jolt" && found?.words === "functions" ? '"=' : (quote ?? "");
  return found && { ...found, quote, from: from + lead.length };
}

/** The fields within a record. A name that is no field's, such as a table's, a wildcard or an index, is passed over. */
export function fieldsAt(all: RecordField[], path: string[] | "any"): RecordField[] {
  let [within, depth] = [all, 0];
  for (const step of path === "any" ? [] : path) {
    const at = within.findIndex((field) => field.depth === depth && field.name.toLowerCase() === step.toLowerCase());
    if (at < 0) continue;
    const end = within.findIndex((field, place) => place > at && field.depth <= depth);
    [within, depth] = [within.slice(at + 1, end < 0 ? undefined : end), depth + 1];
  }
  const found = within.filter((field) => path === "any" || field.depth === depth);
  return [...new Map(found.map((field) => [field.name, field])).values()];
}
