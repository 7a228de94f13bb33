import type { ReactNode } from "react";
import { formatCount, plural } from "./format";
import classes from "./TabCount.module.css";

/** How many things, or how many problems, a tab holds. */
export function TabCount({ count = 0, problems }: { count?: number; problems?: boolean }): ReactNode {
  return (
    <span className={classes.count} data-problems={problems || undefined}>
      <span aria-hidden={problems}>{formatCount(count)}</span>
      {problems && <span className="unseen">{plural(count, "problem")}</span>}
    </span>
  );
}
