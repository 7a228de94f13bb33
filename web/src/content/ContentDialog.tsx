import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import type { ContentSource } from "./source";

export function ContentDialog({ onClose }: { source: ContentSource } & Closable): ReactNode {
  return (
    <Dialog title="ContentDialog" onClose={onClose}>
      UNBUILT
    </Dialog>
  );
}
