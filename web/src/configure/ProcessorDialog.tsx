import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function ProcessorDialog({ onClose }: { id: string; tab?: "preview" } & Closable): ReactNode {
  return (
    <Dialog title="ProcessorDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
