import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function ProvenancePage(): ReactNode {
  return <Page title="ProvenancePage">UNBUILT</Page>;
}
