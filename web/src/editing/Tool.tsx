import { useWindowEvent } from "@mantine/hooks";
import { type PointerEvent, type ReactNode, useRef, useState } from "react";
import type { Position } from "../api/schema";
import { distance } from "../canvas/geometry";
import { useCanvas } from "../canvas/store";
import { runCommand } from "../commands/run";
import { type Addable, dropShape } from "./adding";
import { CommandButton } from "./CommandButton";
import type { CanvasCommand } from "./scene";
import classes from "./toolbar.module.css";

/** How far the pointer goes before a press is a drag. */
const dragThreshold = 6;

/** Where in the flow a point of the window is, and what a shape that is dropped there goes into. */
function targetAt(kind: Addable, client: Position): { at: Position; linkId?: string } | undefined {
  const { view, links } = useCanvas.getState();
  if (!view || !document.elementFromPoint(client.x, client.y)?.closest("[data-drop-area]")) return undefined;
  const at = view.toFlow(client);
  const linkId = kind === "processor" ? view.linkAt(at) : undefined;
  return { at, linkId: linkId && !links.get(linkId)?.readOnly ? linkId : undefined };
}

/** Adds a shape: at a free place on a click, or where it is dragged to. */
export function Tool({ kind, command }: { kind: Addable; command: CanvasCommand }): ReactNode {
  const press = useRef<{ from: Position; dragged?: boolean; over?: boolean }>(undefined);
  const [ghost, setGhost] = useState<Position>();
  const inserting = useCanvas(({ insertion }) => ghost !== undefined && insertion !== undefined);
  const pointOf = (event: PointerEvent) => ({ x: event.clientX, y: event.clientY });
  const end = () => {
    if (press.current) press.current.over = true;
    setGhost(undefined);
    useCanvas.setState({ insertion: undefined });
  };
  useWindowEvent(
    "keydown",
    (event) => {
      if (!ghost || event.key !== "Escape") return;
      event.preventDefault();
      end();
    },
    { capture: true },
  );
  const { icon: Icon } = command;
  const caption = kind === "processor" ? "Processor" : undefined;
  return (
    <>
      <CommandButton
        command={command}
        className={`${classes.tool} ${caption ? classes.captioned : ""}`}
        caption={caption}
        quiet={ghost !== undefined}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          press.current = { from: pointOf(event) };
        }}
        onPointerMove={(event) => {
          const { current } = press;
          if (!current || current.over || (!current.dragged && distance(current.from, pointOf(event)) < dragThreshold)) return;
          current.dragged = true;
          setGhost(pointOf(event));
          useCanvas.setState({ insertion: targetAt(kind, pointOf(event))?.linkId });
        }}
        onPointerUp={(event) => {
          const target = press.current?.dragged && !press.current.over && targetAt(kind, pointOf(event));
          if (target) void runCommand({ ...command, run: () => dropShape(kind, target.at, target.linkId) });
          end();
        }}
        onPointerCancel={end}
        onClick={(event) => {
          // The end of a drag is a click too. One by keyboard has no count.
          if (event.detail === 0 || !press.current?.dragged) void runCommand(command);
        }}
      />
      {ghost && (
        <div className={classes.ghost} style={{ left: ghost.x, top: ghost.y }}>
          {Icon && <Icon size={18} />}
          {inserting ? "Insert into this connection" : command.title}
        </div>
      )}
    </>
  );
}
