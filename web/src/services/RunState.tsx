import {
  IconAlertCircleFilled,
  IconAlertTriangleFilled,
  IconBoltFilled,
  IconBoltOff,
  IconHourglass,
  IconLock,
  IconPlayerPlayFilled,
  IconPlayerStopFilled,
} from "@tabler/icons-react";
import type { ComponentType, ReactNode } from "react";
import classes from "./services.module.css";

const looks: Record<string, [word: string, icon: ComponentType<{ size?: number; color?: string }>, colour: string]> = {
  RUNNING: ["Running", IconPlayerPlayFilled, "--good"],
  STOPPED: ["Stopped", IconPlayerStopFilled, "--text-dimmed"],
  STARTING: ["Starting", IconHourglass, "--warning"],
  STOPPING: ["Stopping", IconHourglass, "--warning"],
  FAILED: ["Failed to start", IconAlertCircleFilled, "--danger"],
  ENABLED: ["Enabled", IconBoltFilled, "--good"],
  ENABLING: ["Enabling", IconHourglass, "--warning"],
  DISABLING: ["Disabling", IconHourglass, "--warning"],
  DISABLED: ["Disabled", IconBoltOff, "--text-dimmed"],
  STARTING: ["Starting", IconHourglass, "--warning"],
  STOPPING: ["Stopping", IconHourglass, "--warning"],
  FAILED: ["Failed to start", IconAlertTriangleFilled, "--danger"],
  INVALID: ["Invalid", IconAlertTriangleFilled, "--warning"],
};

/** The state of a service or a processor. One that is at rest and has problems shows as invalid. */
export function RunState({ state, problems = [] }: { state?: string; problems?: string[] }): ReactNode {
  const invalid = problems.length > 0 && (state === "STOPPED" || state === "DISABLED");
  const [word, Icon, colour] = looks[invalid ? "INVALID" : (state ?? "")] ?? ["No access", IconLock, "--text-dimmed"];
  return (
    <span className={classes.state} title={problems.join("\n") || undefined}>
      <Icon size={14} color={`var(${colour})`} />
      {word}
    </span>
  );
}
