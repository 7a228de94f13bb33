import { ActionIcon, Tooltip } from "@mantine/core";
import type { ComponentProps, ReactNode } from "react";
import { keyLabel } from "../commands/keys";
import { runCommand } from "../commands/run";
import type { CanvasCommand } from "./scene";

type Props = Omit<ComponentProps<"button">, "color" | "style" | "ref" | "command"> & {
  command: CanvasCommand;
  /** Hides the tooltip. */
  quiet?: boolean;
  caption?: string;
};

/** A command in the toolbar. A mouse leaves the focus on the canvas, so that Enter does not press it again. */
export function CommandButton({ command, quiet, caption, ...rest }: Props): ReactNode {
  const { title, keys, icon: Icon, disabled } = command;
  return (
    <Tooltip label={keys?.[0] ? `${title} (${keyLabel(keys[0])})` : title} disabled={quiet} position="bottom">
      <ActionIcon
        variant="subtle"
        color="gray"
        size={30}
        aria-label={title}
        disabled={disabled}
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => void runCommand(command)}
        {...rest}
      >
        {Icon && <Icon size={18} />}
        {caption}
      </ActionIcon>
    </Tooltip>
  );
}
