import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function GroupDialog({ onClose }: { id: string } & Closable): ReactNode {
  return (
    <Dialog title="GroupDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
