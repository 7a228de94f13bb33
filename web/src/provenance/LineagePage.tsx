import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function LineagePage(_: { uuid: string }): ReactNode {
  return <Page title="LineagePage">UNBUILT</Page>;
}
