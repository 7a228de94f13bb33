import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function TapDialog({ onClose }: { id: string; name: string } & Closable): ReactNode {
  return (
    <Dialog title="TapDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
