import type { ReactNode } from "react";
import type { LiveStatus } from "../api/schema";
import { Mark, runStates, stateOf } from "../ui/marks";
import classes from "./monitor.module.css";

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
