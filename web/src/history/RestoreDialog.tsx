import { Checkbox, Group } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { call } from "../api/client";
import type { Kind } from "../api/kinds";
import { useRead } from "../api/reads";
import type { Edit } from "../api/schema";
import { ComponentSelect } from "../ui/ComponentSelect";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { formatTime } from "../ui/format";
import { TimeInput, toSecond } from "../ui/TimeRange";
import { useAction } from "../ui/useAction";
import { Effects, isCurrent } from "./Effects";

const groups: Kind[] = ["group"];

/** Makes the flow as it was after an edit or, given none, at a time. It shows the changes first. */
export function RestoreDialog({ edit, onClose }: { edit?: Edit } & Closable): ReactNode {
  const [typed, setTyped] = useState(() => (edit ? undefined : toSecond(Date.now())));
  const [time] = useDebouncedValue(typed, 250);
  const [groupId, setGroupId] = useState<string>();
  const [runStates, setRunStates] = useState(false);
  const body = { edit: edit?.number, time, groupId, runStates };
  const { run, busy, error } = useAction(async () => {
    await call("POST /runnel-api/restore", { body });
    onClose();
  });
  const aimed = Boolean(edit ?? time);
  const trial = useRead("POST /runnel-api/restore", { body: { ...body, dryRun: true } }, { enabled: aimed && !busy });
  return (
    <Dialog
      title={edit ? `Restore to edit ${edit.number}` : "Restore to a time"}
      subtitle={edit && `As the flow was at ${formatTime(edit.time)}, with this edit made`}
      tall
      error={!trial.error && error}
      submit={{ label: "Restore", run, busy, disabled: typed !== time || !isCurrent(trial) || trial.data?.changes.length === 0 }}
      onClose={onClose}
    >
      <Group gap="xs" align="flex-start">
        {!edit && <TimeInput label="Time" data-autofocus initial={typed} onChange={setTyped} />}
        <ComponentSelect
          label="Group"
          placeholder="The whole flow"
          flex={1}
          kinds={groups}
          value={groupId}
          onChange={setGroupId}
        />
      </Group>
      <Checkbox
        label="Also start and stop components as they were"
        checked={runStates}
        onChange={({ target }) => setRunStates(target.checked)}
      />
      {aimed && <Effects trial={trial} />}
    </Dialog>
  );
}
