import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function NewServiceDialog({ onClose }: { groupId: string; serviceApi?: string } & Closable<string>): ReactNode {
  return (
    <Dialog title="NewServiceDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
