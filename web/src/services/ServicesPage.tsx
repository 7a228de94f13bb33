import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function ServicesPage(_: { groupId: string; selected?: string }): ReactNode {
  return <Page title="ServicesPage">UNBUILT</Page>;
}
