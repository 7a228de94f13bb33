import {
  IconAlertCircleFilled,
  IconAlertTriangleFilled,
  IconBan,
  IconBug,
  IconHourglass,
  IconInfoCircleFilled,
  IconPlayerPlayFilled,
  IconPlayerStopFilled,
} from "@tabler/icons-react";
import type { ComponentType, ReactNode } from "react";
import type { LiveStatus } from "../api/schema";
import { formatBrief } from "../ui/format";
import classes from "./monitor.module.css";
import { waitingReasons } from "./waiting";

export interface Look {
  label: string;
  icon: ComponentType<{ size?: number; color?: string }>;
  colour: string;
  detail?: string;
}

const dimmed = "var(--text-dimmed)";

const runStates = {
  running: { label: "Running", icon: IconPlayerPlayFilled, colour: "var(--good)" },
  stopped: { label: "Stopped", icon: IconPlayerStopFilled, colour: dimmed },
  invalid: { label: "Invalid", icon: IconAlertTriangleFilled, colour: "var(--warning)" },
  disabled: { label: "Disabled", icon: IconBan, colour: dimmed },
} satisfies Record<string, Look>;

const error: Look = { label: "Error", icon: IconAlertCircleFilled, colour: "var(--danger)" };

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
export function stateOf({ runStatus = "", phase, failure, waiting = "" }: LiveStatus): Look {
  if (failure) return { ...error, label: "Failed to start", detail: failure };
  if (phase === "starting") return { ...runStates.running, label: "Starting" };
  if (phase === "stopping") return { ...runStates.stopped, label: "Stopping" };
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

export function StateMarks({ status }: { status: LiveStatus }): ReactNode {
  const isGroup = status.kind === "group";
  const counts = (["running", "stopped", "invalid", "disabled"] as const).filter((state) => status[state]);
  return (
    <span className={classes.marks}>
      {status.bottleneck && (
        <span className={classes.bottleneck} title={isGroup ? "It holds a bottleneck." : "Data piles up before it."}>
          Bottleneck
        </span>
      )}
      {isGroup ? (
        counts.map((state) => <Mark key={state} look={runStates[state]} count={status[state]} />)
      ) : (
        <Mark look={stateOf(status)} />
      )}
    </span>
  );
}

/** A bar that repeats what the text beside it says. Of what is taken, only the part that is `own` is solid. */
export function Meter({ percent, own = percent }: { percent: number; own?: number }): ReactNode {
  const colour = percent >= 90 ? "var(--danger)" : percent >= 75 ? "var(--warning)" : "var(--accent)";
  return (
    <span className={classes.meter}>
      <span style={{ width: `${own}%`, minWidth: own > 0 ? 2 : 0, background: colour }} />
      <span style={{ width: `${percent - own}%`, background: colour, opacity: 0.4 }} />
    </span>
  );
}
