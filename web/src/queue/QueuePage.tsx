import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function QueuePage(_: { connectionId: string }): ReactNode {
  return <Page title="QueuePage">UNBUILT</Page>;
}
