import type { ReactNode } from "react";

export function ComponentLink(_: { id: string }): ReactNode {
  return "UNBUILT";
}
