import { IconBoltFilled, IconBoltOff, IconHourglass } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { failedToStart, type Look, Mark, noAccess, runStates, starting, stopping } from "../ui/marks";

const looks: Record<string, Look> = {
  RUNNING: runStates.running,
  STARTING: starting,
  STOPPING: stopping,
  STOPPED: runStates.stopped,
  INVALID: runStates.invalid,
  FAILED: failedToStart,
  ENABLED: { label: "Enabled", icon: IconBoltFilled, colour: "var(--good)" },
  ENABLING: { label: "Enabling", icon: IconHourglass, colour: "var(--warning)" },
  DISABLING: { label: "Disabling", icon: IconHourglass, colour: "var(--warning)" },
  DISABLED: { label: "Disabled", icon: IconBoltOff, colour: "var(--text-dimmed)" },
};

/** The state of a service or a processor. One that is at rest and has problems shows as invalid. */
export function RunState({ state = "", problems = [] }: { state?: string; problems?: string[] }): ReactNode {
  const invalid = problems.length > 0 && (state === "STOPPED" || state === "DISABLED");
  return <Mark look={{ ...(looks[invalid ? "INVALID" : state] ?? noAccess), detail: problems.join("\n") || undefined }} />;
}
