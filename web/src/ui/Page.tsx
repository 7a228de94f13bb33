import { Group, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import classes from "./Page.module.css";

interface Props {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A page other than the canvas. Its children are a column, in which a table takes the height that is left. */
export function Page({ title, subtitle, actions, children }: Props): ReactNode {
  useDocumentTitle(`${title} · Runnel`);
  return (
    <div className={classes.page}>
      <Group justify="space-between" align="flex-start" wrap="nowrap">
        <div className={classes.heading}>
          <Title order={1} size="h3" className="user-text">
            {title}
          </Title>
          {subtitle && (
            <Text component="div" c="dimmed" size="sm">
              {subtitle}
            </Text>
          )}
        </div>
        <Group gap="xs" wrap="nowrap" flex="none">
          {actions}
        </Group>
      </Group>
      {children}
    </div>
  );
}
