import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

export function TypePicker({
  onClose,
}: { kind: "processor" | "service"; serviceApi?: string; needsInput?: boolean } & Closable<string>): ReactNode {
  return (
    <Dialog title="TypePicker" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
