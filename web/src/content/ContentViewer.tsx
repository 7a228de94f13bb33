import type { ReactNode } from "react";
import type { ContentSource } from "./source";

/** Shows content as text, JSON, XML, a table, an image or hex. It fills the column that it is in. */
export function ContentViewer(_: { source: ContentSource; label?: string }): ReactNode {
  return "UNBUILT";
}
