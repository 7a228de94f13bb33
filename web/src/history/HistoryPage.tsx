import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function HistoryPage(): ReactNode {
  return <Page title="HistoryPage">UNBUILT</Page>;
}
