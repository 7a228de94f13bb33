import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function CountersPage(): ReactNode {
  return <Page title="CountersPage">UNBUILT</Page>;
}
