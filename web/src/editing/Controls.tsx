import { type ReactNode, useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Position } from "../api/schema";
import { useCanvas } from "../canvas/store";
import { useOffer } from "../commands/registry";
import { useStatus } from "../live/store";
import { ContextMenu } from "./ContextMenu";
import { useClipboardEvents } from "./clipboard";
import { commandsOf } from "./commands/all";
import { sceneOf } from "./scene";
import { Toolbar } from "./Toolbar";

/** An open menu: where it is in the window, and in the flow if it was opened on the canvas. */
export interface OpenMenu {
  at: Position;
  spot?: Position;
}

/** Offers the canvas's commands to the toolbar, the menu, the keyboard and the palette. */
export function Controls({ menu, setMenu }: { menu?: OpenMenu; setMenu: (menu?: OpenMenu) => void }): ReactNode {
  const canvas = useCanvas(useShallow(({ drawing, shapes, links, selection }) => ({ drawing, shapes, links, selection })));
  const scene = useMemo(() => sceneOf(canvas), [canvas]);
  const status = useStatus(scene?.subject?.id ?? "");
  const [busy, hasBulletins, spot] = [Boolean(status?.active), Boolean(status?.bulletins), menu?.spot];
  const commands = useMemo(() => commandsOf(scene && { ...scene, busy, hasBulletins, spot }), [scene, busy, hasBulletins, spot]);
  useOffer(commands);
  useClipboardEvents();
  return (
    <>
      <Toolbar scene={scene} commands={commands} onMenu={(at) => setMenu({ at })} />
      {menu && scene && (
        <ContextMenu key={`${menu.at.x} ${menu.at.y}`} at={menu.at} commands={commands} onClose={() => setMenu()} />
      )}
    </>
  );
}
