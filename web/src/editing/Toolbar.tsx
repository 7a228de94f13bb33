import { IconDots } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Position } from "../api/schema";
import { plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Breadcrumbs } from "./Breadcrumbs";
import { CommandButton } from "./CommandButton";
import { tools } from "./commands/add";
import type { CanvasCommand, Scene } from "./scene";
import { Tool } from "./Tool";
import classes from "./toolbar.module.css";

interface Props {
  scene?: Scene;
  commands: CanvasCommand[];
  onMenu: (at: Position) => void;
}

export function Toolbar({ scene, commands, onMenu }: Props): ReactNode {
  if (!scene) return <div className={classes.bar} />;
  const byId = new Map(commands.map((command) => [command.id, command]));
  const buttons = (...ids: string[]) =>
    ids.flatMap((id) => byId.get(id) ?? []).map((command) => <CommandButton key={command.id} command={command} />);
  const { ids, subject, drawing } = scene;
  return (
    <div className={classes.bar}>
      <fieldset className={classes.set} aria-label="Add to the canvas">
        {tools.map(({ kind }) => {
          const command = byId.get(`add ${kind}`);
          return command && <Tool key={kind} kind={kind} command={command} />;
        })}
        {buttons("import")}
      </fieldset>
      <Breadcrumbs drawing={drawing} />
      <fieldset className={classes.set} aria-label="Selection">
        <span className={classes.subject}>
          {ids.length === 0 ? "This group" : (subject?.name ?? plural(ids.length, "component"))}
        </span>
        {buttons("start", "stop", "configure", "group", "layout", "delete")}
        <IconButton
          label="More actions"
          icon={IconDots}
          size={30}
          aria-haspopup="menu"
          onClick={({ currentTarget }) => {
            const { right, bottom } = currentTarget.getBoundingClientRect();
            onMenu({ x: right, y: bottom + 4 });
          }}
        />
      </fieldset>
      <fieldset className={classes.set} aria-label="History">
        {buttons("undo", "redo")}
      </fieldset>
    </div>
  );
}
