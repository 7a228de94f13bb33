import { Select, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { call, revision } from "../api/client";
import { shortType } from "../api/kinds";
import { useRead } from "../api/reads";
import { open } from "../dialogs";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { useAction } from "../ui/useAction";
import { controller } from "./scope";

interface Props extends Closable<string> {
  groupId: string;
  serviceApi?: string;
}

/** Asks for a type, then for a name and a scope, and opens the new service's settings. */
export function NewServiceDialog({ groupId, serviceApi, onClose }: Props): ReactNode {
  const [type, setType] = useState<string>();
  const asked = useRef(false);
  useEffect(() => {
    if (asked.current) return;
    asked.current = true;
    void open.typePicker({ kind: "service", serviceApi }).then((chosen) => (chosen ? setType(chosen) : onClose()));
  }, [serviceApi, onClose]);
  return type && <Naming type={type} groupId={groupId || controller} onClose={onClose} />;
}

function Naming({ type, groupId, onClose }: Props & { type: string }): ReactNode {
  const [name, setName] = useInputState(shortType(type));
  const [scope, setScope] = useState<string | null>(null);
  const inGroup = groupId !== controller;
  const drawing = useRead("GET /runnel-api/process-groups/{id}/drawing", { id: groupId }, { enabled: inGroup });
  const { run, busy, error } = useAction(async () => {
    const body = { revision: revision(), component: { type, name: name.trim() } };
    const { id = "" } = await (inGroup
      ? call("POST /nifi-api/process-groups/{id}/controller-services", { id: scope ?? groupId, body })
      : call("POST /nifi-api/controller/controller-services", { body }));
    onClose(id);
    void open.service({ id });
  });
  return (
    <Dialog
      title="New controller service"
      subtitle={shortType(type)}
      size="small"
      dirty={name !== shortType(type)}
      error={error ?? drawing.error}
      submit={{ label: "Add", run, busy, disabled: name.trim() === "" }}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        value={name}
        onChange={setName}
        onFocus={(event) => event.currentTarget.select()}
        autoComplete="off"
        data-autofocus
      />
      {inGroup && (
        <Select
          label="Scope"
          description="It can be used in this group and in all groups within."
          inputWrapperOrder={["label", "input", "description"]}
          data={drawing.data?.trail.map((group) => ({ value: group.id, label: group.name }))}
          value={scope ?? drawing.data?.id ?? null}
          onChange={setScope}
        />
      )}
    </Dialog>
  );
}
