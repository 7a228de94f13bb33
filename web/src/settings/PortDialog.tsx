import type { ReactNode } from "react";
import type { Kind } from "../api/kinds";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function PortDialog({ onClose }: { id: string; kind: Kind } & Closable): ReactNode {
  return (
    <Dialog title="PortDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
