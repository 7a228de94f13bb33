import { IconBoltFilled, IconBoltOff, IconHourglass, IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type Look, levelOf, Mark, stateOf } from "../monitor/marks";

const ofProcessor = (runStatus: string, phase?: string) => stateOf({ id: "", kind: "processor", runStatus, phase });

const looks: Record<string, Look> = {
  RUNNING: ofProcessor("Running"),
  STARTING: ofProcessor("Running", "starting"),
  STOPPING: ofProcessor("Stopped", "stopping"),
  STOPPED: ofProcessor("Stopped"),
  INVALID: ofProcessor("Invalid"),
  FAILED: { ...levelOf("ERROR"), label: "Failed to start" },
  ENABLED: { label: "Enabled", icon: IconBoltFilled, colour: "var(--good)" },
  ENABLING: { label: "Enabling", icon: IconHourglass, colour: "var(--warning)" },
  DISABLING: { label: "Disabling", icon: IconHourglass, colour: "var(--warning)" },
  DISABLED: { label: "Disabled", icon: IconBoltOff, colour: "var(--text-dimmed)" },
};

const hidden: Look = { label: "No access", icon: IconLock, colour: "var(--text-dimmed)" };

/** The state of a service or a processor. One that is at rest and has problems shows as invalid. */
export function RunState({ state = "", problems = [] }: { state?: string; problems?: string[] }): ReactNode {
  const invalid = problems.length > 0 && (state === "STOPPED" || state === "DISABLED");
  return <Mark look={{ ...(looks[invalid ? "INVALID" : state] ?? hidden), detail: problems.join("\n") || undefined }} />;
}
