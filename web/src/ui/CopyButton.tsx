import { useTimeout } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./IconButton";
import { reportFailure } from "./notify";

export async function copyText(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // A page that came over plain HTTP has only the old way.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("copy", fill, true);
  const done = document.execCommand("copy");
  removeEventListener("copy", fill, true);
  if (!done) throw new Error("The browser does not allow it.");
}

/** Copies a text, which may be made only when it is asked for. */
export function CopyButton({ label, text, size }: { label: string; text: string | (() => string); size?: "sm" }): ReactNode {
  const [copied, setCopied] = useState(false);
  const fade = useTimeout(() => setCopied(false), 1500);
  const copy = () =>
    copyText(typeof text === "string" ? text : text()).then(
      () => {
        setCopied(true);
        fade.start();
      },
      (error: unknown) => reportFailure("Copying", error),
    );
  return <IconButton label={copied ? "Copied" : label} icon={copied ? IconCheck : IconCopy} size={size} onClick={copy} />;
}
