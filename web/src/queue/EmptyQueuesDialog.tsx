import type { ReactNode } from "react";
import type { Ref } from "../api/kinds";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function EmptyQueuesDialog({ onClose }: Ref & { name: string } & Closable): ReactNode {
  return (
    <Dialog title="EmptyQueuesDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
