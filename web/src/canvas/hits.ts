// What is under the pointer. It is worked out from the scene, so gestures are the same in the near view and the far.

import type { Position, Shape } from "../api/schema";
import { centreOf, contains, distance, grown, nearestSegment, overlaps } from "./geometry";
import { isLabel, isLink, itemOf, type LinkItem, type Scene, type ShapeItem } from "./scene";

export type Handle = { at: Position } & (
  | { part: "bend"; item: LinkItem; index: number }
  | { part: "end"; item: LinkItem }
  | { part: "corner"; item: ShapeItem }
);

export type Hit =
  | Handle
  | { part: "body"; item: ShapeItem }
  | { part: "connector"; item: ShapeItem }
  | { part: "tag"; item: LinkItem }
  | { part: "line"; item: LinkItem; index: number };

/** How many pixels a press may miss by. */
const [handleReach, lineReach] = [9, 6];

function canSend({ kind, readOnly, outputs, relationships }: Shape): boolean {
  if (readOnly || kind === "label" || kind === "output port") return false;
  if (kind === "group" || kind === "remote group") return Boolean(outputs?.length);
  return kind !== "processor" || Boolean(relationships?.length);
}

/** Why a connection cannot end at a shape, if it cannot. */
export function refusalOf({ kind, readOnly, takesNoInput, inputs }: Shape): string | undefined {
  if (readOnly) return "You may not change this";
  if (kind === "input port") return "An input port is fed from outside its group";
  if (takesNoInput) return "This processor takes no input";
  if ((kind === "group" || kind === "remote group") && !inputs?.length) return "This group has no input port";
  return undefined;
}

/** The radius of the handle at a shape's centre from which connections are drawn, or 0 if it has none. */
export function connectorRadius({ shape, box }: ShapeItem, zoom: number): number {
  const radius = Math.min(14 / zoom, box.height * 0.3);
  return canSend(shape) && radius * zoom >= 4 ? radius : 0;
}

/** The handles of a connection or a label that is selected by itself. */
export function handlesOf(scene: Scene, selection: ReadonlySet<string>): Handle[] {
  const item = selection.size === 1 ? itemOf(scene, [...selection][0]) : undefined;
  if (!item || (isLink(item) ? item.link : item.shape).readOnly) return [];
  const { x, y, width, height } = item.box;
  if (!isLink(item)) return isLabel(item) ? [{ part: "corner", item, at: { x: x + width, y: y + height } }] : [];
  // The tag covers its own bend, so that handle is on its edge.
  const bends = item.bends.map(
    (bend, index): Handle => ({ part: "bend", item, index, at: index === item.labelIndex ? { x: bend.x, y } : bend }),
  );
  return [...bends, ...item.line.slice(-1).map((at): Handle => ({ part: "end", item, at }))];
}

/** The frontmost shape at a point, labels aside. */
export function shapeAt(scene: Scene, point: Position, except?: ReadonlySet<string>): ShapeItem | undefined {
  return scene.items.findLast(
    (item): item is ShapeItem => contains(item.box, point) && !isLink(item) && !isLabel(item) && !except?.has(item.id),
  );
}

/** The connection whose tag or line is at a point. */
export function linkAt(scene: Scene, point: Position, zoom: number, reach = lineReach): (Hit & { item: LinkItem }) | undefined {
  const around = grown({ ...point, width: 0, height: 0 }, reach / zoom);
  let nearest: (Hit & { item: LinkItem }) | undefined;
  let least = reach / zoom;
  for (const item of scene.items.filter((each): each is LinkItem => overlaps(each.extent, around) && isLink(each)).reverse()) {
    if (contains(item.box, point)) return { part: "tag", item };
    const segment = nearestSegment(item.line, point);
    if (segment.distance < least) [nearest, least] = [{ part: "line", item, index: segment.index }, segment.distance];
  }
  return nearest;
}

export function hitAt(scene: Scene, selection: ReadonlySet<string>, point: Position, zoom: number): Hit | undefined {
  const handle = handlesOf(scene, selection).find(({ at }) => distance(at, point) <= Math.min(handleReach / zoom, 18));
  if (handle) return handle;
  const link = linkAt(scene, point, zoom);
  if (link?.part === "tag") return link;
  const shape = shapeAt(scene, point);
  if (shape)
    return { part: distance(centreOf(shape.box), point) < connectorRadius(shape, zoom) ? "connector" : "body", item: shape };
  const label = scene.items.findLast((item): item is ShapeItem => isLabel(item) && contains(item.box, point));
  return link ?? (label && { part: "body", item: label });
}
