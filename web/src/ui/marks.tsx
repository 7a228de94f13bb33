import {
  IconAlertCircleFilled,
  IconAlertTriangleFilled,
  IconBan,
  IconBug,
  IconHourglass,
  IconInfoCircleFilled,
  IconLock,
  IconPlayerPlayFilled,
  IconPlayerStopFilled,
} from "@tabler/icons-react";
import type { ComponentType, ReactNode } from "react";
import type { LiveStatus } from "../api/schema";
import { formatBrief } from "./format";
import classes from "./marks.module.css";
import { waitingReasons } from "./waiting";

export interface Look {
  label: string;
  icon: ComponentType<{ size?: number; color?: string }>;
  colour: string;
  detail?: string;
}

const dimmed = "var(--text-dimmed)";

export const runStates = {
  running: { label: "Running", icon: IconPlayerPlayFilled, colour: "var(--good)" },
  stopped: { label: "Stopped", icon: IconPlayerStopFilled, colour: dimmed },
  invalid: { label: "Invalid", icon: IconAlertTriangleFilled, colour: "var(--warning)" },
  disabled: { label: "Disabled", icon: IconBan, colour: dimmed },
} satisfies Record<string, Look>;

const error: Look = { label: "Error", icon: IconAlertCircleFilled, colour: "var(--danger)" };

export const starting: Look = { ...runStates.running, label: "Starting" };
export const stopping: Look = { ...runStates.stopped, label: "Stopping" };
export const failedToStart: Look = { ...error, label: "Failed to start" };
export const noAccess: Look = { label: "No access", icon: IconLock, colour: dimmed };

/** The levels of bulletins, the lowest first. */
export const levels: Record<string, Look> = {
  DEBUG: { label: "Debug", icon: IconBug, colour: dimmed },
  INFO: { label: "Info", icon: IconInfoCircleFilled, colour: "var(--accent)" },
  WARNING: { label: "Warning", icon: IconAlertTriangleFilled, colour: "var(--warning)" },
  ERROR: error,
};

export function levelOf(level = ""): Look {
  return levels[level] ?? error;
}

/** How a processor or a port stands, with the reason in place of "Running" if it waits. */
export function stateOf({ runStatus = "", phase, failure, waiting = "" }: Partial<LiveStatus>): Look {
  if (failure) return { ...failedToStart, detail: failure };
  if (phase === "starting") return starting;
  if (phase === "stopping") return stopping;
  const reason = waitingReasons[waiting];
  if (reason) return { ...reason, icon: IconHourglass, colour: reason.routine ? "var(--good)" : "var(--warning)" };
  return Object.values(runStates).find(({ label }) => label === runStatus) ?? runStates.stopped;
}

/** An icon with its label, or with a count in place of that. */
export function Mark({ look: { icon: Icon, colour, label, detail }, count }: { look: Look; count?: number }): ReactNode {
  return (
    <span className={classes.mark} title={count === undefined ? detail : label}>
      <Icon size={14} color={colour} />
      {count !== undefined && `${formatBrief(count)} `}
      <span className={count === undefined ? undefined : "unseen"}>{label}</span>
    </span>
  );
}
