import { TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Dialog } from "../ui/Dialog";
import { type Closable, showDialog } from "../ui/dialogs";
import { useAction } from "../ui/useAction";

interface Props {
  title: string;
  description?: string;
  verb: string;
  /** Runs while the dialog is open, which shows why it failed. */
  act: (name: string) => Promise<unknown>;
}

function NameDialog({ title, description, verb, act, onClose }: Props & Closable): ReactNode {
  const [name, setName] = useState("");
  const { run, busy, error } = useAction(() => act(name.trim()).then(() => onClose()));
  return (
    <Dialog
      title={title}
      size="small"
      error={error}
      submit={{ label: verb, run, busy, disabled: !name.trim() }}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description={description}
        inputWrapperOrder={["label", "input", "description"]}
        autoComplete="off"
        data-autofocus
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
    </Dialog>
  );
}

export function askName(props: Props): Promise<unknown> {
  return showDialog(NameDialog, props);
}
