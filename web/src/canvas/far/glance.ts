import { liveStatuses } from "../../live/store";
import { formatBrief, formatRate } from "../../ui/format";
import { levelOf } from "../../ui/marks";
import { countsOf, hasState, lookOf, pressureOf, rateOf } from "../condition";
import { refusalOf } from "../hits";
import { type Item, isLink, type LinkItem, type ShapeItem } from "../scene";
import { useStage } from "../stage";
import { useCanvas } from "../store";

/** All that the far view shows of a component and that can change while it stays in place. Colours are CSS variables. */
export interface Glance {
  tone?: string;
  sign?: "running" | "stopped" | "trouble";
  /** The colour of a bottleneck, or of a queue that is full or nearly so. */
  alarm?: string;
  /** The colour of its worst bulletin. */
  bulletin?: string;
  /** A few words of state or figures, where there is room for them. */
  note?: string;
  chosen: boolean;
  faded?: boolean;
}

/** From this zoom on there is room for a note. */
export const noteZoom = 0.22;

export const [accent, danger, good, warning] = ["var(--accent)", "var(--danger)", "var(--good)", "var(--warning)"];

export function glanceAt(item: Item, zoom: number): Glance {
  const { selection, insertion } = useCanvas.getState();
  const chosen = selection.has(item.id) || insertion === item.id || useStage.getState().sketch?.target === item.id;
  return isLink(item) ? atLink(item, chosen, zoom >= noteZoom) : atShape(item, chosen, zoom >= noteZoom);
}

function atLink({ id }: LinkItem, chosen: boolean, roomy: boolean): Glance {
  const status = liveStatuses.get(id);
  const [pressure, rate, queued] = [pressureOf(status), rateOf(status), status?.queuedCount];
  const alarm = pressure && (pressure === "full" ? danger : warning);
  const glance = { chosen, alarm, tone: pressure === "full" ? danger : rate > 0 ? accent : undefined };
  if (!roomy || !(queued || rate)) return glance;
  return { ...glance, note: queued ? `${formatBrief(queued)} ${pressure === "full" ? "full" : "queued"}` : formatRate(rate) };
}

function atShape({ id, shape }: ShapeItem, chosen: boolean, roomy: boolean): Glance {
  const status = liveStatuses.get(id);
  const glance: Glance = {
    chosen,
    faded: useStage.getState().connecting && refusalOf(shape) !== undefined,
    alarm: status?.bottleneck ? danger : undefined,
    bulletin: status?.bulletins ? levelOf(status.bulletinLevel).colour : undefined,
  };
  if (hasState(shape)) {
    const { colour, label } = lookOf(shape, status);
    glance.tone = colour;
    if (roomy) glance.note = label === "Running" && rateOf(status) > 0 ? formatRate(rateOf(status)) : label;
  } else if (shape.kind === "group") {
    const counts = countsOf(status).filter(({ count }) => count > 0);
    // What is invalid goes first, since the end may be cut.
    counts.sort((a, b) => Number(b.look.colour === warning) - Number(a.look.colour === warning));
    glance.tone = counts[0]?.look.colour;
    if (roomy) glance.note = counts.map(({ look, count }) => `${count} ${look.label.toLowerCase()}`).join(", ");
  }
  if (glance.tone)
    glance.sign = glance.tone === good ? "running" : [warning, danger].includes(glance.tone) ? "trouble" : "stopped";
  if (roomy && status?.bottleneck) glance.note = "Bottleneck";
  return glance;
}
