import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { formatBytes } from "../ui/format";
import { ContentViewer } from "./ContentViewer";
import type { ContentSource } from "./source";

export function ContentDialog({ source, onClose }: { source: ContentSource } & Closable): ReactNode {
  const subtitle = [formatBytes(source.size), source.mimeType?.slice(0, 200)].filter(Boolean).join(" · ");
  return (
    <Dialog title={source.filename || "Content"} subtitle={subtitle} size="full" tall onClose={() => onClose()}>
      <ContentViewer source={source} expanded />
    </Dialog>
  );
}
