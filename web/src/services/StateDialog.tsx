import type { ReactNode } from "react";
import type { Ref } from "../api/kinds";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function StateDialog({ onClose }: Ref & { name: string } & Closable): ReactNode {
  return (
    <Dialog title="StateDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
