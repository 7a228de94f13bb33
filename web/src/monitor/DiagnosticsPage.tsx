import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function DiagnosticsPage(): ReactNode {
  return <Page title="DiagnosticsPage">UNBUILT</Page>;
}
