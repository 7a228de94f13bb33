import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function ConnectionDialog({ onClose }: { id: string } & Closable): ReactNode {
  return (
    <Dialog title="ConnectionDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
