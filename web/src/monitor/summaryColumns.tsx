import { IconChartLine, IconMessageExclamation } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Kind } from "../api/kinds";
import type { LiveFigures } from "../api/schema";
import { open } from "../dialogs";
import type { Column } from "../ui/DataTable";
import { formatBrief, formatBytes, formatDuration, formatRate, plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { links } from "../ui/location";
import { levelOf, Mark, stateOf } from "../ui/marks";
import { Meter, StateMarks } from "./indicators";
import classes from "./monitor.module.css";
import type { SummaryRow } from "./summaryRows";

export type Measure = "FlowFiles" | "Bytes";

/** A column that has a measure is left out of a narrow window, unless that measure is chosen. */
type SummaryColumn = Column<SummaryRow> & { measure?: Measure };

function Link({ to, children }: { to: string; children: string }): ReactNode {
  return (
    <a className={classes.link} href={to} title={children}>
      {children}
    </a>
  );
}

function figure(
  title: string,
  measure: Measure,
  of: (row: SummaryRow) => number | undefined,
  format = formatBrief,
): SummaryColumn {
  return {
    title,
    measure,
    numeric: true,
    width: title.length > 6 ? 98 : 82,
    value: (row) => of(row) ?? 0,
    cell: (row) => (of(row) ? format(of(row)) : <span className={classes.faint}>{format(0)}</span>),
  };
}

const count = (title: string, field: keyof LiveFigures) => figure(title, "FlowFiles", (row) => row.recent?.[field]);
const size = (title: string, field: keyof LiveFigures) => figure(title, "Bytes", (row) => row.recent?.[field], formatBytes);

// A source takes nothing in, so its rate is of what it puts out. A connection's is of what leaves it.
function rateOf({ kind, rate }: SummaryRow, into: keyof LiveFigures, out: keyof LiveFigures): number | undefined {
  return kind === "connection" ? rate?.[out] : (rate?.[into] ?? rate?.[out]);
}

const traffic = [count("In", "in"), size("Bytes in", "inBytes"), count("Out", "out"), size("Bytes out", "outBytes")];
const rates = [
  figure("Rate", "FlowFiles", (row) => rateOf(row, "in", "out"), formatRate),
  figure(
    "Byte rate",
    "Bytes",
    (row) => rateOf(row, "inBytes", "outBytes"),
    (bytes) => `${formatBytes(bytes)}/s`,
  ),
];
const content = [size("Read", "read"), size("Written", "written")];
const time = figure(
  "Task time",
  "FlowFiles",
  (row) => row.recent?.taskSeconds,
  (seconds = 0) => formatDuration(seconds * 1000),
);
const queuedBytes = figure("Size", "Bytes", (row) => row.queuedBytes, formatBytes);

function placeOf({ kind, id, groupId }: SummaryRow): string {
  return kind === "group" || !groupId ? links.group(id) : links.selection(groupId, id);
}

const name: SummaryColumn = {
  title: "Name",
  value: (row) => row.name,
  cell: (row) => (
    <span className={classes.named}>
      <Link to={placeOf(row)}>{row.name}</Link>
      {row.bulletins && (
        <a
          className={classes.link}
          href={links.bulletins(row.kind === "group" ? { groupId: row.id } : { sourceId: row.id })}
          aria-label={`${plural(row.bulletins, "bulletin")} of ${row.name}`}
        >
          <Mark look={{ ...levelOf(row.bulletinLevel), icon: IconMessageExclamation }} count={row.bulletins} />
        </a>
      )}
    </span>
  ),
};

const group: SummaryColumn = {
  title: "Group",
  value: (row) => row.path,
  cell: (row) => row.groupId && <Link to={links.group(row.groupId)}>{row.path}</Link>,
};

const state: SummaryColumn = {
  title: "State",
  width: 264,
  value: (row) => `${row.bottleneck ? 0 : 1} ${row.kind === "group" ? (row.running ?? 0) : stateOf(row).label}`,
  cell: (row) => <StateMarks status={row} />,
};

const history: SummaryColumn = {
  title: "Status history",
  untitled: true,
  width: 52,
  cell: ({ id, kind, name }) => (
    <IconButton
      label="Status history"
      icon={IconChartLine}
      display="flex"
      onClick={() => open.statusHistory({ of: { id, kind: kind as Kind }, name })}
    />
  ),
};

const queue: SummaryColumn[] = [
  {
    title: "Queued",
    numeric: true,
    width: 92,
    value: (row) => row.queuedCount ?? 0,
    cell: ({ id, name, queuedCount = 0 }) => (
      <a
        className={classes.queued}
        href={links.queue(id)}
        title="List the queue"
        aria-label={`List the ${plural(queuedCount, "FlowFile")} in ${name}`}
      >
        {formatBrief(queuedCount)}
      </a>
    ),
  },
  queuedBytes,
  {
    title: "Full",
    numeric: true,
    width: 130,
    value: (row) => row.percentFull ?? 0,
    cell: ({ percentFull = 0 }) => (
      <span className={classes.fullness}>
        <Meter percent={percentFull} />
        <span className={percentFull ? undefined : classes.faint}>{percentFull}%</span>
      </span>
    ),
  },
];

export function columnsOf(kind: Kind): SummaryColumn[] {
  switch (kind) {
    case "processor":
      return [
        name,
        { title: "Type", value: (row) => row.type },
        group,
        state,
        ...traffic,
        ...rates,
        ...content,
        count("Tasks", "tasks"),
        time,
        history,
      ];
    case "connection":
      return [
        name,
        { title: "From", value: (row) => row.from },
        { title: "To", value: (row) => row.to },
        group,
        ...queue,
        ...traffic,
        ...rates,
        history,
      ];
    case "group":
      return [
        name,
        group,
        { ...state, width: 320 },
        figure("Queued", "FlowFiles", (row) => row.queuedCount),
        queuedBytes,
        ...traffic,
        count("Received", "received"),
        count("Sent", "sent"),
        ...content,
        time,
        history,
      ];
    default:
      return [name, group, state, ...traffic, ...rates];
  }
}
