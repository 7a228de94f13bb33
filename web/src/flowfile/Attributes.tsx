import type { ReactNode } from "react";

/** A FlowFile's attributes. Given `before`, it marks what was added, changed and removed. */
export function Attributes(_: { attributes: Record<string, string>; before?: Record<string, string> }): ReactNode {
  return "UNBUILT";
}
