import type { StatusSnapshot } from "../api/schema";
import { formatBytes, formatCount, formatDuration } from "../ui/format";

/** Times in seconds, as uPlot takes them. */
export type Span = readonly [from: number, to: number];

/** A value is null in a gap, where the node was down. */
export type Series = [times: number[], values: (number | null)[]];

export const pointSeconds = 60;
const gapSeconds = 1.5 * pointSeconds;

export function seriesOf(snapshots: readonly StatusSnapshot[], field: string): Series {
  const [times, values]: Series = [[], []];
  for (const { timestamp, statusMetrics } of snapshots) {
    const [time, last] = [timestamp / 1000, times.at(-1)];
    // The clock was set back. A chart needs its times in order.
    if (last !== undefined && time <= last) continue;
    if (last !== undefined && time - last > gapSeconds) {
      times.push((last + time) / 2);
      values.push(null);
    }
    times.push(time);
    values.push(statusMetrics[field] ?? 0);
  }
  return [times, values];
}

/** The last so many seconds of what there is. It is a few minutes long even if there is one point. */
export function spanOf(snapshots: readonly StatusSnapshot[], seconds: number): Span {
  const [first, last] = [(snapshots[0]?.timestamp ?? 0) / 1000, (snapshots.at(-1)?.timestamp ?? 0) / 1000];
  return [Math.min(Math.max(first, last - seconds), last - 5 * pointSeconds), last];
}

export function statisticsOf([times, values]: Series, [from, to]: Span): Record<"Min" | "Mean" | "Max", number> | undefined {
  const within = values.filter((value, i): value is number => value !== null && (times[i] ?? 0) >= from && (times[i] ?? 0) <= to);
  if (within.length === 0) return undefined;
  return { Min: Math.min(...within), Mean: within.reduce((sum, value) => sum + value) / within.length, Max: Math.max(...within) };
}

/** Words a value by the name of NiFi's formatter. */
export function formatterOf(name: string): (value: number) => string {
  switch (name) {
    case "DATA_SIZE":
      return formatBytes;
    case "DURATION":
      return formatDuration;
    case "FRACTION":
      return (millionths) => (millionths / 1e6).toFixed(2);
    default:
      // A mean need not be whole.
      return (count) => (count < 100 ? String(Number(count.toFixed(1))) : formatCount(count));
  }
}
