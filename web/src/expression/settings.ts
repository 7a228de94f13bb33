import { Facet } from "@codemirror/state";
import type { Site } from "./sample";

/** What `${...}` can see. Parameters are offered in every scope. */
export type Scope = "none" | "environment" | "attributes";

export interface Settings extends Site {
  scope: Scope;
}

/** Tells an editor's extensions what field it is. */
export const settings: Facet<Settings, Settings> = Facet.define({ combine: (values) => values[0] as Settings });

/** A longer text is edited without colours, completion or a result, each of which reads all of it at every key. */
export const longestAssisted = 100_000;
