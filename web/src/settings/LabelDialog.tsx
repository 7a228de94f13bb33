import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function LabelDialog({ onClose }: { id: string } & Closable): ReactNode {
  return (
    <Dialog title="LabelDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
