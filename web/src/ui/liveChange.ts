import { Refusal } from "../api/client";
import type { LiveChange } from "../api/schema";
import { reportFailure } from "./notify";

/** Words the refusal of a live edit that `allowInvalid` would overcome. Any other error gives undefined. */
export function haltingReason(error: unknown): string | undefined {
  const faults = error instanceof Refusal ? error.message.split("add allowInvalid=true\n")[1] : undefined;
  return faults && `This would halt what is running, until it is valid again:\n${faults}`;
}

/** Tells of what did not start again after a live edit. The edit itself stands. */
export function reportResumption({ affected }: Pick<LiveChange, "affected">): void {
  for (const { id, name, reasons } of affected.filter(({ state }) => state === "FAILED").slice(0, 3)) {
    reportFailure(`Restarting ${name ?? id}`, `The change was made, and the start is tried again. ${reasons?.join("; ") ?? ""}`);
  }
}
