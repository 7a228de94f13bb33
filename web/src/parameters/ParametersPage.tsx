import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function ParametersPage(_: { contextId?: string }): ReactNode {
  return <Page title="ParametersPage">UNBUILT</Page>;
}
