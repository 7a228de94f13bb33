import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Dialog } from "./Dialog";
import { type Closable, showDialog } from "./dialogs";
import { useAction } from "./useAction";

interface Props {
  title: string;
  message: ReactNode;
  /** The button's label, such as "Empty queue". */
  verb: string;
  danger?: boolean;
  /** Runs while the dialog is open, which shows why it failed. */
  act: () => Promise<unknown>;
}

function Confirmation({ title, message, verb, danger, act, onClose }: Props & Closable<true>): ReactNode {
  const { run, busy, error } = useAction(() => act().then(() => onClose(true)));
  return (
    <Dialog title={title} size="small" error={error} submit={{ label: verb, run, busy, danger }} onClose={onClose}>
      <Text component="div" size="sm" className="user-text">
        {message}
      </Text>
    </Dialog>
  );
}

/** Asks before something that cannot be undone, and resolves to true if it was done. */
export function confirm(props: Props): Promise<true | undefined> {
  return showDialog(Confirmation, props);
}
