import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function NewConnectionDialog({
  onClose,
}: { groupId: string; from: string; to: string; bends?: { x: number; y: number }[] } & Closable<string>): ReactNode {
  return (
    <Dialog title="NewConnectionDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
