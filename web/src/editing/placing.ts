import { call } from "../api/client";
import type { Dimensions, Placement, Position } from "../api/schema";
import { sight } from "../canvas/camera";
import { centreOf, contains } from "../canvas/geometry";
import { select, useCanvas } from "../canvas/store";
import { edit, shownGroupId } from "./edit";
import { boxOf, freeSpot } from "./geometry";

/**
 * Saves how some components are drawn. Shapes that had no place get the one that they are shown at, so they stay put.
 * Changes that are not known yet keep their turn among the edits.
 */
export async function savePlacements(changes: Placement[] | Promise<Placement[]>): Promise<void> {
  const groupId = shownGroupId();
  const placements = new Map<string, Placement>();
  const { shapes, links } = useCanvas.getState();
  for (const { id, position, unsaved, readOnly } of shapes.values()) {
    if (unsaved && !readOnly) placements.set(id, { id, position });
  }
  for (const { id, bends, labelIndex, unsaved, readOnly } of links.values()) {
    if (unsaved && !readOnly) placements.set(id, { id, bends, labelIndex });
  }
  await edit(async () => {
    for (const change of await changes) placements.set(change.id, { ...placements.get(change.id), ...change });
    if (placements.size === 0) return;
    await call("POST /runnel-api/process-groups/{id}/arrange", { id: groupId, body: { placements: [...placements.values()] } });
  });
}

/** A free place for something new, near a point or else the centre of the view. */
export function placeFor(size: Dimensions, near?: Position): Position {
  const { shapes, view } = useCanvas.getState();
  return freeSpot(shapes.values(), size, near ?? view?.centre() ?? { x: 0, y: 0 });
}

/** Selects what an edit has added, and brings it into sight unless some of it is. */
export function showAdded(ids: string[]): void {
  select(ids);
  const { shapes, view } = useCanvas.getState();
  const boxes = ids.flatMap((id) => shapes.get(id) ?? []).map(boxOf);
  if (boxes.length > 0 && !boxes.some((box) => contains(sight(), centreOf(box)))) view?.fit(ids);
}
