import { Facet } from "@codemirror/state";
import type { Language } from "./code/tokens";
import type { Site } from "./sample";

/** What `${...}` can see. Parameters are offered in every scope. */
export type Scope = "none" | "environment" | "attributes";

/** What a field holds, besides expressions. */
export interface Code {
  language: Language;
  /** The service that reads the sample's records, or "" for JSON. */
  reader?: string;
  /** The path of the field that "." stands for. */
  from?: string;
}

export interface Settings extends Site {
  scope: Scope;
  code?: Code;
}

/** A query or a specification has several lines, and blanks around it mean nothing. */
export const isProgram = ({ code }: Pick<Settings, "code">): boolean => code !== undefined && code.language !== "recordpath";

/** Tells an editor's extensions what field it is. */
export const settings: Facet<Settings, Settings> = Facet.define({ combine: (values) => values[0] as Settings });

/** A longer text is edited without colours, completion or a result, each of which reads all of it at every key. */
export const longestAssisted = 100_000;
