import type { View } from "./detect";
import { formatJson } from "./json";
import { formatXml } from "./xml";

/** Indents a text as its view would. It is undefined if the view has no such form, or the text does not fit it. */
export function format(text: string, view: View): string | undefined {
  return view === "json" ? formatJson(text) : view === "xml" ? formatXml(text) : undefined;
}
