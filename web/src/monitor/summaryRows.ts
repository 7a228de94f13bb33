import type { Kind } from "../api/kinds";
import type { LiveStatus } from "../api/schema";

export interface SummaryRow extends LiveStatus {
  name: string;
  /** The groups around it, as in "Orders/Retry". */
  path: string;
  /** The names of a connection's ends. */
  from?: string;
  to?: string;
}

type Statuses = ReadonlyMap<string, LiveStatus>;

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Lists all of a kind by name. Starting from the order of the last call leaves the sort almost nothing to do,
 * and keeps equal names where they were.
 */
export function rowsOf(statuses: Statuses, kind: Kind, before: readonly SummaryRow[] = []): SummaryRow[] {
  const paths = new Map<string, string>();
  const pathOf = (id: string): string => {
    let path = paths.get(id);
    if (path === undefined) {
      const { name = id, groupId } = statuses.get(id) ?? {};
      // The root's name would only lengthen every path.
      path = groupId && statuses.get(groupId)?.groupId ? `${pathOf(groupId)}/${name}` : name;
      paths.set(id, path);
    }
    return path;
  };
  const nameOf = (id?: string) => id && (statuses.get(id)?.name ?? id);
  const rows: SummaryRow[] = [];
  for (const id of new Set([...before.map((row) => row.id), ...statuses.keys()])) {
    const status = statuses.get(id);
    if (status?.kind !== kind) continue;
    const [from, to] = [nameOf(status.sourceId), nameOf(status.destinationId)];
    // A connection out of a port or a funnel has no relationship to be named by.
    const name = status.name || (from ? `${from} → ${to}` : id);
    rows.push({ ...status, name, path: status.groupId ? pathOf(status.groupId) : "", from, to });
  }
  return rows.sort((a, b) => collator.compare(a.name, b.name));
}

/** Counts each kind. It returns nothing while the figures are still those of the page before, which watched less. */
export function census(statuses: Statuses, rootId: string): Map<string, number> | undefined {
  const counts = new Map<string, number>();
  let runnable = 0;
  for (const { kind, runStatus } of statuses.values()) {
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    if (runStatus) runnable++;
  }
  const root = statuses.get(rootId);
  const { running = 0, stopped = 0, invalid = 0, disabled = 0 } = root ?? {};
  return root && runnable === running + stopped + invalid + disabled ? counts : undefined;
}

interface StateFilter {
  value: string;
  label: string;
  has: (row: SummaryRow) => unknown;
}

const troubles: StateFilter[] = [
  { value: "bottleneck", label: "Bottleneck", has: (row) => row.bottleneck },
  { value: "bulletins", label: "With bulletins", has: (row) => row.bulletins },
];
const queued: StateFilter = { value: "queued", label: "Holding data", has: (row) => row.queuedCount };

export function stateFilters(kind: Kind): StateFilter[] {
  if (kind === "connection") {
    return [
      queued,
      { value: "full", label: "Full", has: (row) => row.percentFull === 100 },
      { value: "empty", label: "Empty", has: (row) => !row.queuedCount },
    ];
  }
  const states = (["running", "stopped", "invalid", "disabled"] as const).map((value): StateFilter => {
    if (kind === "group") return { value, label: `Has ${value}`, has: (row) => row[value] };
    const label = value.replace(/^./, (first) => first.toUpperCase());
    return { value, label, has: (row) => row.runStatus === label };
  });
  if (kind === "group") return [...states, queued, ...troubles];
  return [...states, { value: "waiting", label: "Waiting", has: (row) => row.waiting }, ...troubles];
}
