import { CloseButton, Group, Text, Title, UnstyledButton } from "@mantine/core";
import type { KeyboardEvent, ReactNode } from "react";
import classes from "./Beside.module.css";
import { go } from "./location";

/** Puts a list, and then a `SidePanel` if there is one, side by side in the height that is left. */
export function Beside({ children }: { children: ReactNode }): ReactNode {
  return <div className={classes.beside}>{children}</div>;
}

interface PanelProps {
  label: string;
  title: ReactNode;
  subtitle?: ReactNode;
  onClose?: () => void;
  children: ReactNode;
}

/** The details of what is selected. Its children are a column. */
export function SidePanel({ label, title, subtitle, onClose, children }: PanelProps): ReactNode {
  return (
    <section className={classes.panel} aria-label={label}>
      <Group justify="space-between" align="flex-start" wrap="nowrap">
        <div>
          <Title order={2} fz="lg" className="user-text">
            {title}
          </Title>
          <Text component="div" size="xs" c="dimmed" className="user-text">
            {subtitle}
          </Text>
        </div>
        {onClose && <CloseButton aria-label="Close details" onClick={onClose} />}
      </Group>
      {children}
    </section>
  );
}

function step({ key, currentTarget }: KeyboardEvent): boolean {
  const row = currentTarget.closest("tr");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[key];
  const link = next?.querySelector<HTMLElement>(`.${classes.rowLink}`);
  link?.focus();
  link?.click();
  return Boolean(link);
}

/** Selects its row of a table, leaving no step for the Back button. The up and down arrows go on to other rows. */
export function RowLink({ to, children }: { to: string; children: ReactNode }): ReactNode {
  return (
    <a
      href={to}
      className={classes.rowLink}
      onKeyDown={(event) => step(event) && event.preventDefault()}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        go(to, { replace: true });
      }}
    >
      {children}
    </a>
  );
}

/** Is `RowLink` where the selection has no address, as in a dialog. */
export function RowButton({ onClick, children }: { onClick: () => void; children: ReactNode }): ReactNode {
  return (
    <UnstyledButton
      fz="inherit"
      className={classes.rowLink}
      onKeyDown={(event) => step(event) && event.preventDefault()}
      onClick={onClick}
    >
      {children}
    </UnstyledButton>
  );
}
