import { Menu } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import type { Position } from "../api/schema";
import { keyLabel } from "../commands/keys";
import { runCommand } from "../commands/run";
import classes from "./menu.module.css";
import type { CanvasCommand } from "./scene";

function Item({ command }: { command: CanvasCommand }): ReactNode {
  const { title, icon: Icon, keys, disabled, danger } = command;
  return (
    <Menu.Item
      disabled={disabled}
      c={danger && !disabled ? "var(--danger)" : undefined}
      leftSection={Icon && <Icon size={15} />}
      rightSection={
        keys?.[0] && (
          <span aria-hidden className={classes.keys}>
            {keyLabel(keys[0])}
          </span>
        )
      }
      onClick={() => void runCommand(command)}
    >
      {title}
    </Menu.Item>
  );
}

function Submenu({ title, commands }: { title: string; commands: CanvasCommand[] }): ReactNode {
  const Icon = commands[0]?.icon;
  return (
    <Menu.Sub floatingStrategy="fixed">
      <Menu.Sub.Target>
        <Menu.Sub.Item leftSection={Icon && <Icon size={15} />}>{title}</Menu.Sub.Item>
      </Menu.Sub.Target>
      <Menu.Sub.Dropdown>
        {commands.map((command) => (
          <Item key={command.id} command={command} />
        ))}
      </Menu.Sub.Dropdown>
    </Menu.Sub>
  );
}

interface Props {
  /** In the window. */
  at: Position;
  commands: CanvasCommand[];
  onClose: () => void;
}

/** Lists the commands that fit the selection. */
export function ContextMenu({ at, commands, onClose }: Props): ReactNode {
  const listed = commands.filter(({ fits, menu }) => fits && menu !== false);
  return (
    <Menu
      opened
      onClose={onClose}
      position="right-start"
      offset={2}
      floatingStrategy="fixed"
      middlewares={{ flip: { flipAlignment: false, crossAxis: false }, shift: { padding: 8, crossAxis: true } }}
      withInitialFocusPlaceholder={false}
      classNames={{ dropdown: classes.dropdown, item: classes.item }}
    >
      <Menu.Target>
        <button type="button" tabIndex={-1} aria-label="Actions" className={classes.anchor} style={{ left: at.x, top: at.y }} />
      </Menu.Target>
      <Menu.Dropdown onContextMenu={(event) => event.preventDefault()}>
        {[...Map.groupBy(listed, ({ section }) => section)].map(([section, members], index) => (
          <Fragment key={section}>
            {index > 0 && <Menu.Divider />}
            {[...Map.groupBy(members, ({ menu, id }) => menu || id)].map(([key, entry]) =>
              entry[0]?.menu ? (
                <Submenu key={key} title={key} commands={entry} />
              ) : (
                entry[0] && <Item key={key} command={entry[0]} />
              ),
            )}
          </Fragment>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
