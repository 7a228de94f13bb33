import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";

/** The server's reason, or another error's message, as a sentence. */
export function reasonOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

const closeButtonProps = { "aria-label": "Dismiss" };

/** For an action that has no form to show its failure in. It stays until it is dismissed. */
export function reportFailure(action: string, error: unknown): void {
  const message = reasonOf(error);
  notifications.show({
    id: action + message,
    title: `${action} failed`,
    message,
    color: "red",
    autoClose: false,
    closeButtonProps,
  });
}

export function reportDone(message: ReactNode): void {
  notifications.show({ message, role: "status", autoClose: 5000, closeButtonProps });
}
