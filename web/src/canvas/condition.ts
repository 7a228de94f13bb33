// What a component's figures come to, in the words that the near view, the far view and the card share.

import { nameOf, shortType } from "../api/kinds";
import type { LiveStatus, Shape } from "../api/schema";
import { formatBrief, formatBytes } from "../ui/format";
import { type Look, noAccess, stateOf } from "../ui/marks";
import { type Item, isLink } from "./scene";

/** From here on a queue is shown as near to back pressure. */
const nearlyFull = 60;

const savedStates: Record<string, string> = { RUNNING: "Running", DISABLED: "Disabled" };

export function hasState({ kind }: Shape): boolean {
  return kind === "processor" || kind === "input port" || kind === "output port";
}

/** How a processor or a port stands. Until its figures arrive, that is by its saved state. */
export function lookOf(shape: Shape, status: LiveStatus | undefined): Look {
  if (shape.hidden && !status) return noAccess;
  const invalid = shape.problems?.length && shape.state !== "DISABLED";
  const runStatus = invalid ? "Invalid" : (savedStates[shape.state ?? ""] ?? "Stopped");
  // The drawing learns of a repair first, and the figures at their next tick.
  const repaired = status?.runStatus === "Invalid" && !shape.hidden && !invalid;
  const look = stateOf(status && !repaired ? status : { runStatus });
  return look.label === "Invalid" ? { ...look, detail: shape.problems?.[0] } : look;
}

/** The states of the processors and ports in a group, with how many are in each. */
export function countsOf(status: LiveStatus | undefined): { look: Look; count: number }[] {
  const counts = { Running: status?.running, Stopped: status?.stopped, Invalid: status?.invalid, Disabled: status?.disabled };
  return Object.entries(counts).map(([runStatus, count = 0]) => ({ look: stateOf({ runStatus }), count }));
}

export function captionOf(item: Item): string {
  if (isLink(item)) return `Connection from ${captionOf(item.from)} to ${captionOf(item.to)}`;
  return item.shape.hidden ? "No access" : nameOf(item.shape);
}

export function typeOf({ kind, type, missing }: Shape): string {
  if (kind !== "processor" || !type) return type ?? nameOf({ kind });
  return missing ? `${shortType(type)} (missing type)` : shortType(type);
}

/** FlowFiles a second, on the busier side. */
export function rateOf(status: LiveStatus | undefined): number {
  return Math.max(status?.rate?.in ?? 0, status?.rate?.out ?? 0);
}

export function amount(count = 0, bytes = 0): string {
  return `${formatBrief(count)} (${formatBytes(bytes)})`;
}

export type Pressure = "full" | "near" | undefined;

export function pressureOf(status: LiveStatus | undefined): Pressure {
  const percent = status?.percentFull ?? 0;
  if (percent >= 100) return "full";
  return percent >= nearlyFull ? "near" : undefined;
}

/** Whether a duration or a size is a limit. Zero turns one off. */
export function isSet(quantity = ""): boolean {
  return Number.parseFloat(quantity) > 0;
}
