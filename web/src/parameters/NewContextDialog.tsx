import { Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { call, revision } from "../api/client";
import { refreshReads } from "../api/reads";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { useAction } from "../ui/useAction";

/** Resolves with the id of the new context. */
export function NewContextDialog({ onClose, ...suggested }: { name: string } & Closable<string>): ReactNode {
  const [name, setName] = useInputState(suggested.name);
  const [description, setDescription] = useInputState("");
  const { run, busy, error } = useAction(async () => {
    const component = { name: name.trim(), description };
    const { id } = await call("POST /nifi-api/parameter-contexts", { body: { revision: revision(), component } });
    await refreshReads(); // so that the opener's list has it
    onClose(id);
  });
  return (
    <Dialog
      title="New parameter context"
      size="small"
      dirty={name !== suggested.name || description !== ""}
      error={error}
      submit={{ label: "Create", run, busy, disabled: name.trim() === "" }}
      onClose={onClose}
    >
      <TextInput label="Name" value={name} onChange={setName} autoComplete="off" data-autofocus />
      <Textarea label="Description" value={description} onChange={setDescription} autosize minRows={2} maxRows={8} />
    </Dialog>
  );
}
