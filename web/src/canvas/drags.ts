// What each kind of drag shows and does. A drag works from the scene as it was at the press, so others' edits do not disturb it.

import { nameOf } from "../api/kinds";
import type { Placement, Position } from "../api/schema";
import { withBendAt, withTagNear } from "./bends";
import { useCamera } from "./camera";
import { boundsOf, centreOf, contains, edgePoint, moved, offset } from "./geometry";
import { type Hit, linkAt, refusalOf, shapeAt } from "./hits";
import { moving, snapped } from "./moves";
import { lineThrough, loopBends } from "./routes";
import { isLink, itemOf, type LinkItem, type ShapeItem } from "./scene";
import { smallestLabel } from "./sizes";
import { type Sketch, showUntil, useStage } from "./stage";
import { select, useCanvas } from "./store";

/**
 * What dragging does to the flow. Each is one edit, and resolves once the drawing shows its outcome.
 * A failure has by then been shown to the user.
 */
export interface Gestures {
  /** Moves, resizes or bends. */
  arrange(placements: Placement[]): Promise<void>;
  /** Connects two shapes, or one to itself. */
  connect(from: string, to: string): Promise<void>;
  /** Leads a connection, with its queue, to another shape. */
  retarget(linkId: string, to: string): Promise<void>;
  /** Moves shapes into a group beside them. */
  moveInto(ids: string[], groupId: string): Promise<void>;
  /** Puts an unconnected processor into a connection, whose queue then feeds it. */
  insert(linkId: string, processorId: string, position: Position): Promise<void>;
}

export interface Step extends Sketch {
  /** The connection that a drop would insert into. */
  insertion?: string;
  drop?: (gestures: Gestures) => unknown;
}

/** Tells what would come of a drop at a point. `free` means no snapping to the grid. */
export type Drag = (point: Position, free: boolean) => Step;

/** A dragged processor is not aimed as finely as a click. */
export const insertionReach = 16;

const sceneNow = () => useStage.getState().scene;

function settled(point: Position, free: boolean): Position {
  return free ? { x: Math.round(point.x), y: Math.round(point.y) } : snapped(point);
}

/** Saves placements, less those of components that someone has deleted in the meantime. */
export function place({ arrange }: Gestures, placements: Placement[]): void {
  const left = placements.filter(({ id }) => itemOf(sceneNow(), id));
  if (left.length > 0) void showUntil(arrange(left), left);
}

function placing(...placements: Placement[]): Step {
  return { placements, drop: (gestures) => place(gestures, placements) };
}

export function selecting(start: Position): Drag {
  return (point) => {
    const marquee = boundsOf([start, point]);
    const within = () => sceneNow().items.flatMap(({ id, box }) => (contains(marquee, box) ? id : []));
    return { marquee, drop: () => select([...useCanvas.getState().selection, ...within()]) };
  };
}

/** The drag that starts with a press on something, if there is one. */
export function dragOf(hit: Hit, start: Position): Drag | undefined {
  if ((isLink(hit.item) ? hit.item.link : hit.item.shape).readOnly) return undefined;
  switch (hit.part) {
    case "body":
      return movingShapes(hit.item, start);
    case "connector":
      return connecting(hit.item);
    case "end":
      return rerouting(hit.item);
    case "bend":
      return bending(hit.item, hit.index, start);
    case "tag":
      return hit.item.bends.length > 1 ? (point) => placing(withTagNear(hit.item, point)) : bending(hit.item, 0, start);
    case "corner":
      return resizing(hit.item, start);
    case "line":
      return undefined;
  }
}

function movingShapes(held: ShapeItem, start: Position): Drag {
  const scene = sceneNow();
  const { selection } = useCanvas.getState();
  const chosen = selection.has(held.id) ? [...selection] : [held.id];
  const shapes = chosen.flatMap((id) => scene.shapes.get(id)?.shape ?? []).filter(({ readOnly }) => !readOnly);
  const ids = new Set(shapes.map(({ id }) => id));
  const touching = [...scene.links.values()].filter(({ from, to }) => ids.has(from.id) || ids.has(to.id));
  const links = touching.map(({ link }) => link).filter(({ readOnly }) => !readOnly);
  const { kind, takesNoInput, relationships } = held.shape;
  const insertable = ids.size === 1 && kind === "processor" && !takesNoInput && relationships?.length && touching.length === 0;

  return (point, free) => {
    const position = settled(moved(held.shape.position, offset(start, point)), free);
    const by = offset(held.shape.position, position);
    const placements = moving(shapes, (shape) => moved(shape.position, by), links);
    const under = shapeAt(sceneNow(), point, ids);
    if (under?.shape.kind === "group" && !under.shape.readOnly) {
      const hint = { text: `Move into ${nameOf(under.shape)}`, at: point };
      return { placements, target: under.id, hint, drop: ({ moveInto }) => showUntil(moveInto([...ids], under.id), placements) };
    }
    const into = insertable && !under ? linkAt(sceneNow(), point, useCamera.getState().zoom, insertionReach)?.item : undefined;
    if (into && !into.link.readOnly) {
      const hint = { text: "Insert into this connection", at: point };
      return {
        placements,
        insertion: into.id,
        hint,
        drop: ({ insert }) => showUntil(insert(into.id, held.id, position), placements),
      };
    }
    return { placements, drop: (gestures) => place(gestures, placements) };
  };
}

/** A line from a shape to the pointer, which snaps to a shape that can take it. */
function reaching(from: ShapeItem, bends: Position[], point: Position): Step {
  const loose = [edgePoint(from.box, bends[0] ?? point), ...bends, point];
  const to = shapeAt(sceneNow(), point);
  if (!to) return { line: loose };
  const loops = to.id === from.id;
  const refusal = loops && to.shape.kind === "funnel" ? "A funnel cannot feed itself" : refusalOf(to.shape);
  if (refusal) return { line: loose, hint: { text: refusal, at: point } };
  return { line: lineThrough(from.box, loops && bends.length < 2 ? loopBends(from.box) : bends, to.box), target: to.id };
}

function connecting(from: ShapeItem): Drag {
  let hasLeft = false;
  return (point) => {
    // A slip of the mouse must not make a loop.
    hasLeft ||= !contains(from.box, point);
    if (!hasLeft) return { line: [centreOf(from.box), point] };
    const step = reaching(from, [], point);
    const { target } = step;
    return { ...step, drop: ({ connect }) => target && connect(from.id, target) };
  };
}

function rerouting({ id, link, from, to }: LinkItem): Drag {
  return (point) => {
    const step = reaching(from, link.bends ?? [], point);
    const { target } = step;
    // The same group may still mean another of its ports.
    const changes = target && (target !== to.id || (to.shape.inputs?.length ?? 0) > 1);
    return { ...step, drop: ({ retarget }) => changes && retarget(id, target) };
  };
}

function bending(item: LinkItem, index: number, start: Position): Drag {
  const bend = item.bends[index] ?? centreOf(item.box);
  return (point, free) => placing(withBendAt(item, index, settled(moved(bend, offset(start, point)), free)));
}

function resizing({ id, box }: ShapeItem, start: Position): Drag {
  return (point, free) => {
    const { x, y } = settled(moved({ x: box.width, y: box.height }, offset(start, point)), free);
    return placing({ id, size: { width: Math.max(smallestLabel.width, x), height: Math.max(smallestLabel.height, y) } });
  };
}
