import type { ReactNode } from "react";

/** Edits UpdateAttribute's rules, which the processor keeps as XML in its annotation data. */
export function RulesEditor(_: {
  processorId: string;
  groupId: string;
  value: string;
  onChange: (value: string) => void;
}): ReactNode {
  return "UNBUILT";
}
