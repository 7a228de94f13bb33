import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function NewParameterDialog({
  onClose,
}: { groupId: string; name?: string; value?: string; sensitive: boolean } & Closable<string>): ReactNode {
  return (
    <Dialog title="NewParameterDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
