// The far view gives up detail to keep names at a size that can be read. All measures here are pixels.

import type { Position } from "../../api/schema";
import { colourOf, fontSizeOf, labelColours } from "../colours";
import { captionOf } from "../condition";
import { arrowhead, type Box, centreOf, grown } from "../geometry";
import { type Item, isLabel, isLink, type LinkItem, type ShapeItem } from "../scene";
import { titleOf } from "../sizes";
import { accent, type Glance, noteZoom } from "./glance";
import { leading, type Pen } from "./pen";

export interface Seen {
  item: Item;
  glance: Glance;
}

const [surface, edge, ink, dimmed, wire] = [
  "var(--surface)",
  "var(--edge)",
  "var(--mantine-color-text)",
  "var(--text-dimmed)",
  "var(--line-strong)",
];

const smallestType = 7;

/** How far outside its extent a component may draw. */
export const overdraw = 12;

/** Draws components, which come in the order of the scene. */
export function paint(pen: Pen, seen: Seen[], zoom: number): void {
  for (const { item, glance } of seen) if (isLabel(item)) paintLabel(pen, item, glance, zoom);
  for (const { item, glance } of seen) if (isLink(item)) paintLine(pen, item, glance, zoom);
  for (const { item, glance } of seen) {
    pen.fade(glance.faded ?? false);
    if (isLink(item)) paintTag(pen, item, glance, zoom);
    else if (!isLabel(item)) paintShape(pen, item, glance, zoom);
  }
}

/** A box on whole pixels, so that its edges are sharp. */
export function scaled({ x, y, width, height }: Box, zoom: number): Box {
  const length = (units: number) => Math.max(1, Math.round(units * zoom));
  return { x: Math.round(x * zoom), y: Math.round(y * zoom), width: length(width), height: length(height) };
}

function paintFrame(pen: Pen, box: Box, { chosen, alarm }: Glance, radius: number, fill = surface, border = edge): void {
  if (chosen) pen.box(grown(box, alarm ? 4 : 2), accent, radius && radius + 2);
  if (alarm) pen.box(grown(box, 1), alarm, radius && radius + 1);
  else if (!chosen) pen.box(box, border, radius);
  pen.box(grown(box, -1), fill, radius - 1);
}

function paintLabel(pen: Pen, { shape, box: place }: ShapeItem, glance: Glance, zoom: number): void {
  const box = scaled(place, zoom);
  const colours = labelColours(shape, pen.dark);
  paintFrame(pen, box, glance, 0, colours.fill, colours.edge);
  const size = Math.max(Math.round(fontSizeOf(shape) * zoom), Math.min(9, Math.floor((box.height - 2) / leading)));
  if (size < smallestType - 1 || box.width < 24) return;
  const type = { size, weight: 500, colour: colours.ink };
  const most = Math.max(1, Math.floor((box.height - 2) / (size * leading)));
  pen.write(pen.lines(shape.text ?? "", type, box.width - 6, most), { x: box.x + 3, y: box.y + 1 }, type);
}

function paintLine(pen: Pen, { line }: LinkItem, { chosen, tone }: Glance, zoom: number): void {
  const points = line.map(({ x, y }) => ({ x: x * zoom, y: y * zoom }));
  const colour = tone ?? (chosen ? accent : wire);
  pen.line(points, colour, chosen ? 2.5 : tone && zoom >= noteZoom ? 1.5 : 1);
  if (zoom >= 0.07) pen.polygon(arrowhead(points, Math.min(8, 3 + zoom * 12)), colour);
}

function paintTag(pen: Pen, { link, box: place }: LinkItem, glance: Glance, zoom: number): void {
  const { alarm, note, chosen } = glance;
  const whole = scaled(place, zoom);
  if (zoom < noteZoom) {
    if (alarm ?? chosen) pen.box(whole, alarm ?? accent);
    return;
  }
  const size = Math.max(8, Math.round(4 + zoom * 12));
  const title = titleOf(link) || link.source.port || link.destination.port;
  const texts = (whole.height >= 2 * size ? [title, note] : [note ?? title]).flatMap((text) => text || []);
  if (texts.length === 0 && !chosen) return;
  const height = Math.ceil(Math.max(1, texts.length) * size * leading) + 3;
  const box = { ...whole, y: Math.round(centreOf(whole).y - height / 2), height };
  paintFrame(pen, box, glance, 3);
  const type = { size, weight: 500, colour: alarm ?? (note ? ink : dimmed) };
  const lines = texts.flatMap((text) => pen.lines(text, type, box.width - 4, 1));
  pen.write(lines, { x: centreOf(box).x, y: box.y + 1 }, type, "center");
}

function paintShape(pen: Pen, item: ShapeItem, glance: Glance, zoom: number): void {
  const { kind } = item.shape;
  const box = scaled(item.box, zoom);
  const { tone, alarm, bulletin } = glance;
  if (box.height < 9) {
    if (glance.chosen || alarm) pen.box(grown(box, 2), glance.chosen ? accent : (alarm ?? accent));
    pen.box(box, alarm ?? bulletin ?? tone ?? wire);
    return;
  }
  const radius = kind.endsWith("port") ? Math.min(box.height / 2, 24 * zoom) : zoom >= noteZoom ? 4 : 0;
  paintFrame(pen, box, glance, radius, kind.endsWith("group") ? "var(--group-head)" : surface);
  if (kind === "funnel") {
    pen.polygon(outline(funnel, grown(box, -box.width / 4)), accent);
    return;
  }
  const colour = colourOf(item.shape);
  if (colour) pen.box({ x: box.x + 1, y: box.y, width: box.width - 2, height: zoom >= noteZoom ? 3 : 2 }, colour);
  paintWords(pen, captionOf(item), box, glance, zoom);
  if (bulletin) pen.box({ x: box.x + box.width - 5, y: box.y - 3, width: 8, height: 8 }, bulletin, 4);
}

/** The name, and below it the note. The sign of the state goes before the note, or else before the name. */
function paintWords(pen: Pen, name: string, box: Box, { note, sign, tone = dimmed, alarm }: Glance, zoom: number): void {
  const size = Math.max(smallestType, Math.min(Math.round(6 + zoom * 14), 15, box.height - 4));
  const noteSize = Math.max(8, size - 2);
  const padding = box.width < 60 ? 2 : Math.round(zoom * 18);
  const type = { size, weight: size > 8 ? 600 : 500, colour: ink };
  // The name has the first claim to a second line.
  const wanted = pen.lines(name, type, box.width - 2 * padding, 2).length;
  const noted = note && box.height >= (wanted * size + noteSize) * leading + 5;
  const signSize = Math.round((noted ? noteSize : size) * 0.7);
  const indent = sign ? signSize + (box.width < 50 ? 1 : 3) : 0;
  const room = box.height - 3 - (noted ? noteSize * leading + 2 : 0);

  const most = Math.max(1, Math.min(3, Math.floor(room / (size * leading))));
  const lines = pen.lines(name, type, box.width - 2 * padding - (noted ? 0 : indent), most);
  const nameHeight = lines.length * size * leading;
  const [left, top] = [box.x + padding, box.y + (box.height - nameHeight - (noted ? noteSize * leading + 2 : 0)) / 2];
  pen.write(lines, { x: left + (noted ? 0 : indent), y: top }, type);

  const noteTop = top + nameHeight + 2;
  if (noted) {
    const noteType = { size: noteSize, weight: 500, colour: alarm ?? tone };
    pen.write(pen.lines(note, noteType, box.width - 2 * padding - indent, 1), { x: left + indent, y: noteTop }, noteType);
  }
  const middle = noted ? noteTop + (noteSize * leading) / 2 : centreOf(box).y;
  if (sign)
    pen.polygon(outline(signs[sign], { x: left, y: Math.round(middle - signSize / 2), width: signSize, height: signSize }), tone);
}

/** Corners in a square of side 1. */
type Outline = [number, number][];

// biome-ignore format: one outline to a line
const signs: Record<NonNullable<Glance["sign"]>, Outline> = {
  running: [[0.1, 0], [1, 0.5], [0.1, 1]],
  stopped: [[0, 0], [1, 0], [1, 1], [0, 1]],
  trouble: [[0.5, 0], [1, 1], [0, 1]],
};

// biome-ignore format: one outline to a line
const funnel: Outline = [[0, 0], [1, 0], [0.62, 0.5], [0.62, 1], [0.38, 0.9], [0.38, 0.5]];

function outline(corners: Outline, { x, y, width, height }: Box): Position[] {
  return corners.map(([across, down]) => ({ x: x + across * width, y: y + down * height }));
}
