import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function DocumentationPage(_: { type?: string }): ReactNode {
  return <Page title="DocumentationPage">UNBUILT</Page>;
}
