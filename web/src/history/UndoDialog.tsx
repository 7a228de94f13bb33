import type { ReactNode } from "react";
import { call } from "../api/client";
import { useRead } from "../api/reads";
import type { Edit } from "../api/schema";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { useAction } from "../ui/useAction";
import { Effects, isCurrent } from "./Effects";

/** Takes back one edit, whoever made it, after showing what that would do. */
export function UndoDialog({ edit: { number, kind, summary }, onClose }: { edit: Edit } & Closable): ReactNode {
  const [verb, route] =
    kind === "undo" ? (["Redo", "POST /runnel-api/redo"] as const) : (["Undo", "POST /runnel-api/undo"] as const);
  const { run, busy, error } = useAction(async () => {
    await call(route, { body: { edit: number } });
    onClose();
  });
  const trial = useRead(route, { body: { edit: number, dryRun: true } }, { enabled: !busy });
  return (
    <Dialog
      title={kind === "undo" ? `Redo what edit ${number} undid` : `Undo edit ${number}`}
      subtitle={summary}
      error={!trial.error && error}
      submit={{ label: verb, run, busy, disabled: !isCurrent(trial) }}
      onClose={onClose}
    >
      <Effects trial={trial} />
    </Dialog>
  );
}
