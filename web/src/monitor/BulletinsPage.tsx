import type { ReactNode } from "react";
import { Page } from "../ui/Page";

export function BulletinsPage(): ReactNode {
  return <Page title="BulletinsPage">UNBUILT</Page>;
}
