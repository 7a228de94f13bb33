import { type ReactNode, useCallback, useState } from "react";
import type { Position } from "../api/schema";
import { Surface } from "../canvas/Surface";
import { useCanvas } from "../canvas/store";
import { runCommand } from "../commands/run";
import { Welcome } from "../examples/Welcome";
import { useWatch } from "../live/stream";
import { Controls, type OpenMenu } from "./Controls";
import { mainCommandId, openCommands } from "./commands/open";
import { DropArea } from "./DropArea";
import { gestures } from "./gestures";
import { sceneOf } from "./scene";

function openComponent(id: string): void {
  const scene = sceneOf({ ...useCanvas.getState(), selection: new Set([id]) });
  const command = scene?.ids.length ? openCommands(scene).find((each) => each.id === mainCommandId(scene)) : undefined;
  if (command && !command.disabled) void runCommand(command);
}

/** The toolbar, breadcrumbs, menu and commands around the surface. */
export function CanvasPage({ groupId }: { groupId: string }): ReactNode {
  useWatch(groupId);
  const emptyGroupId = useCanvas(({ drawing }) => (drawing?.shapes.length === 0 && !drawing.readOnly ? drawing.id : undefined));
  const [menu, setMenu] = useState<OpenMenu>();
  const openMenu = useCallback((at: Position) => setMenu({ at, spot: useCanvas.getState().view?.toFlow(at) }), []);
  return (
    <>
      <Controls menu={menu} setMenu={setMenu} />
      <DropArea>
        <Surface groupId={groupId} onOpen={openComponent} onMenu={openMenu} gestures={gestures} />
        {emptyGroupId && <Welcome groupId={emptyGroupId} />}
      </DropArea>
    </>
  );
}
