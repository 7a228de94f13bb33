import type { ReactNode } from "react";
import { open } from "../dialogs";
import { useWatch } from "../live/stream";
import { Surface } from "./Surface";

/** UNBUILT: the toolbar, breadcrumbs, menu and commands around the surface. */
export function CanvasPage({ groupId, select }: { groupId: string; select?: string }): ReactNode {
  useWatch(groupId);
  return (
    <div style={{ flex: 1, minHeight: 0, position: "relative" }}>
      <Surface groupId={groupId} select={select} onOpen={(id) => open.processor({ id })} onMenu={() => {}} />
    </div>
  );
}
