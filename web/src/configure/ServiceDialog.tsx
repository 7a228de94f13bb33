import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function ServiceDialog({ onClose }: { id: string } & Closable): ReactNode {
  return (
    <Dialog title="ServiceDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
