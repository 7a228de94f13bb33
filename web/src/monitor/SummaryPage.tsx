import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function SummaryPage(_: { tab: string }): ReactNode {
  return <Page title="SummaryPage">UNBUILT</Page>;
}
