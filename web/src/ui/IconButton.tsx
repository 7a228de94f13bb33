import { ActionIcon, type ActionIconProps, Tooltip } from "@mantine/core";
import type { ComponentPropsWithRef, ComponentType, ReactNode } from "react";

type Props = ActionIconProps &
  Omit<ComponentPropsWithRef<"button">, keyof ActionIconProps> & {
    label: string;
    hint?: string;
    icon: ComponentType<{ size?: number }>;
  };

/** A button whose name is its tooltip. */
export function IconButton({ label, hint, icon: Icon, ...rest }: Props): ReactNode {
  return (
    <Tooltip label={hint ? `${label} (${hint})` : label}>
      <ActionIcon variant="subtle" color="gray" aria-label={label} {...rest}>
        <Icon size={18} />
      </ActionIcon>
    </Tooltip>
  );
}
