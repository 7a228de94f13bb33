import { useWindowEvent } from "@mantine/hooks";
import { useEffect } from "react";
import { reportFailure } from "../ui/notify";
import { matches } from "./keys";
import { type Command, offeredCommands } from "./registry";

export async function runCommand(command: Command): Promise<void> {
  try {
    await command.run();
  } catch (error) {
    reportFailure(command.title, error);
  }
}

/** Whether a key or a clipboard event is meant for a control, and not for the page behind it. */
export function isForControl(event: Event): boolean {
  const controls = "input, textarea, select, [contenteditable], [role=menu], [role=listbox], [role=dialog]";
  return (
    document.querySelector("[aria-modal=true]") !== null ||
    (event.target instanceof Element && event.target.closest(controls) !== null)
  );
}

function runShortcut(event: KeyboardEvent): void {
  const pressesButton =
    (event.key === "Enter" || event.key === " ") && event.target instanceof Element && event.target.closest("button, a");
  if (event.defaultPrevented || pressesButton || isForControl(event)) return;
  const command = offeredCommands().find(({ keys, disabled }) => !disabled && keys?.some((each) => matches(each, event)));
  if (!command || command.native) return;
  event.preventDefault();
  void runCommand(command);
}

export function useShortcuts(): void {
  useWindowEvent("keydown", runShortcut);
  // An open tooltip stops Escape on its way up. The document is below the window, where a drag takes it first.
  useEffect(() => {
    const pastTooltip = (event: KeyboardEvent) => {
      if (event.key === "Escape" && document.querySelector(".mantine-Tooltip-tooltip")) runShortcut(event);
    };
    document.addEventListener("keydown", pastTooltip, true);
    return () => document.removeEventListener("keydown", pastTooltip, true);
  }, []);
}
