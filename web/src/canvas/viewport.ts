import type { Dimensions, Position } from "../api/schema";
import { type Box, centreOf } from "./geometry";

/** A point of the flow is drawn at `point * zoom + {x, y}` in the pane. */
export type Viewport = Position & { zoom: number };

export const [leastZoom, mostZoom] = [0.01, 2];

const margin = 32;

export function sightOf({ x, y, zoom, width, height }: Viewport & Dimensions): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

export function centredOn(point: Position, zoom: number, { width, height }: Dimensions): Viewport {
  return { x: Math.round(width / 2 - point.x * zoom), y: Math.round(height / 2 - point.y * zoom), zoom };
}

/** Shows a box whole, and no larger than life. */
export function fitted(box: Box, pane: Dimensions): Viewport {
  const zoom = Math.min(1, (pane.width - 2 * margin) / (box.width || 1), (pane.height - 2 * margin) / (box.height || 1));
  return centredOn(centreOf(box), Math.max(leastZoom, zoom), pane);
}

const storageKey = "runnel-viewports";
const mostRemembered = 200;

function remembered(): [string, Viewport][] {
  try {
    const entries: [string, Viewport][] = JSON.parse(localStorage.getItem(storageKey) ?? "[]");
    return entries.filter(([, { x, y, zoom }]) => Number.isFinite(x + y) && zoom >= leastZoom && zoom <= mostZoom);
  } catch {
    return [];
  }
}

export function recall(groupId: string): Viewport | undefined {
  return remembered().find(([id]) => id === groupId)?.[1];
}

export function remember(groupId: string, { x, y, zoom }: Viewport): void {
  const entries = [[groupId, { x, y, zoom }], ...remembered().filter(([id]) => id !== groupId)];
  try {
    localStorage.setItem(storageKey, JSON.stringify(entries.slice(0, mostRemembered)));
  } catch {
    // With storage full or forbidden, a group opens fitted.
  }
}
