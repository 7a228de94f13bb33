import { type NotificationData, notifications } from "@mantine/notifications";
import type { ReactNode } from "react";

/** The server's reason, or another error's message, as a sentence. */
export function reasonOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

const mostShown = 3;
const readingMs = 1000;

/** When each notice appeared, oldest first. */
const shown = new Map<string, number>();

export function dismiss(id: string): void {
  shown.delete(id);
  notifications.hide(id);
}

/** Shows a notice at once, and returns its id. If there is no room, the oldest gives way. */
export function notify(notice: NotificationData): string {
  const id = notifications.show({ ...notice, closeButtonProps: { "aria-label": "Dismiss" }, onClose: () => shown.delete(id) });
  shown.delete(id);
  shown.set(id, performance.now());
  for (const old of [...shown.keys()].slice(0, -mostShown)) dismiss(old);
  return id;
}

/** Takes away the notices that the user has had time to see, which would cover a dialog's buttons. */
export function dismissSeen(): void {
  for (const [id, since] of shown) if (performance.now() - since > readingMs) dismiss(id);
}

/** For an action that has no form to show its failure in. It does not go by itself. */
export function reportFailure(action: string, error: unknown): void {
  const message = reasonOf(error);
  notify({ id: action + message, title: `${action} failed`, message, color: "red", autoClose: false });
}

export function reportDone(message: ReactNode): void {
  notify({ message, role: "status", autoClose: 5000 });
}
