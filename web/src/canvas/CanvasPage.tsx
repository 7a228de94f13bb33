import { type ReactNode, useMemo, useState } from "react";
import type { Position } from "../api/schema";
import { useOffer } from "../commands/registry";
import { runCommand } from "../commands/run";
import { ContextMenu } from "../editing/ContextMenu";
import { commandsOf } from "../editing/commands/all";
import { mainCommandId } from "../editing/commands/open";
import { sceneOf } from "../editing/scene";
import { useWatch } from "../live/stream";
import { Surface } from "./Surface";
import { useCanvas } from "./store";

function openComponent(id: string): void {
  const scene = sceneOf({ ...useCanvas.getState(), selection: new Set([id]) });
  const command = scene && commandsOf(scene).find((each) => each.id === mainCommandId(scene));
  if (command && !command.disabled) void runCommand(command);
}

/** The toolbar, breadcrumbs, menu and commands around the surface. */
export function CanvasPage({ groupId, select }: { groupId: string; select?: string }): ReactNode {
  useWatch(groupId);
  const canvas = useCanvas();
  const commands = useMemo(() => commandsOf(sceneOf(canvas)), [canvas]);
  const [menuAt, setMenuAt] = useState<Position>();
  useOffer(commands);
  return (
    <div style={{ flex: 1, minHeight: 0, position: "relative" }}>
      <Surface groupId={groupId} select={select} onOpen={openComponent} onMenu={setMenuAt} />
      {menuAt && <ContextMenu at={menuAt} commands={commands} onClose={() => setMenuAt(undefined)} />}
    </div>
  );
}
