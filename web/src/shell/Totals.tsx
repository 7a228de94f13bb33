import { Tooltip } from "@mantine/core";
import {
  IconAlertTriangleFilled,
  IconMessageExclamation,
  IconPlayerPlayFilled,
  IconPlayerStopFilled,
  IconStack2,
} from "@tabler/icons-react";
import type { ComponentType, ReactNode } from "react";
import { useLive, useStatus } from "../live/store";
import { formatBrief, formatBytes, formatCount, plural } from "../ui/format";
import { links } from "../ui/location";
import classes from "./shell.module.css";

interface TotalProps {
  icon: ComponentType<{ size?: number; color?: string }>;
  count: number;
  meaning: string;
  href: string;
  colour?: string;
}

function Total({ icon: Icon, count, meaning, href, colour }: TotalProps): ReactNode {
  return (
    <Tooltip label={meaning}>
      <a className={classes.total} href={href} aria-label={meaning}>
        <Icon size={14} color={count > 0 ? colour : undefined} />
        {formatBrief(count)}
      </a>
    </Tooltip>
  );
}

const inState = (state: string) => links.summary("processors", { state });

/** How the whole flow stands, on every page. */
export function Totals(): ReactNode {
  const root = useStatus(useLive((live) => live.rootId));
  if (!root) return null;
  const {
    queuedCount = 0,
    queuedBytes,
    running = 0,
    stopped = 0,
    disabled = 0,
    invalid = 0,
    bulletins = 0,
    bulletinLevel,
  } = root;
  const queued = `${plural(queuedCount, "FlowFile")} queued, ${formatBytes(queuedBytes)}`;
  const atRest = `${formatCount(stopped)} stopped, ${formatCount(disabled)} disabled`;
  const loudness = bulletinLevel === "ERROR" ? "var(--danger)" : "var(--warning)";
  return (
    <section className={classes.totals} aria-label="The whole flow">
      <Total
        icon={IconStack2}
        count={queuedCount}
        meaning={queued}
        href={links.summary("connections", { state: "queued" })}
        colour="var(--accent)"
      />
      <Total
        icon={IconPlayerPlayFilled}
        count={running}
        meaning={`${formatCount(running)} running`}
        href={inState("running")}
        colour="var(--good)"
      />
      <Total icon={IconPlayerStopFilled} count={stopped} meaning={atRest} href={inState("stopped")} />
      <Total
        icon={IconAlertTriangleFilled}
        count={invalid}
        meaning={`${formatCount(invalid)} invalid`}
        href={inState("invalid")}
        colour="var(--warning)"
      />
      <Total
        icon={IconMessageExclamation}
        count={bulletins}
        meaning={plural(bulletins, "bulletin")}
        href={links.bulletins()}
        colour={loudness}
      />
    </section>
  );
}
