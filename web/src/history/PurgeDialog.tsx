import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { call } from "../api/client";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { TimeInput, toSecond } from "../ui/TimeRange";
import { useAction } from "../ui/useAction";

const monthMs = 30 * 24 * 3600_000;

export function PurgeDialog({ onClose }: Closable): ReactNode {
  const [endDate, setEndDate] = useState<string | undefined>(() => toSecond(Date.now() - monthMs));
  const { run, busy, error } = useAction(async () => {
    await call("DELETE /nifi-api/controller/history", { query: { endDate } });
    onClose();
  });
  return (
    <Dialog
      title="Purge history"
      size="small"
      error={error}
      submit={{ label: "Purge", run, busy, danger: true, disabled: !endDate }}
      onClose={onClose}
    >
      <TimeInput label="Remove all before" data-autofocus initial={endDate} onChange={setEndDate} />
      <Text size="sm">The flow stays as it is. What is removed can no longer be seen, undone or restored to.</Text>
    </Dialog>
  );
}
