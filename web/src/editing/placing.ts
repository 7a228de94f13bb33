import { call } from "../api/client";
import type { Dimensions, Placement, Position } from "../api/schema";
import { useCanvas } from "../canvas/store";
import { edit, shownGroupId } from "./edit";
import { freeSpot } from "./geometry";

/**
 * Saves how some components are drawn. Shapes that had no place get the one that they are shown at, so they stay put.
 * Changes that are not known yet keep their turn among the edits.
 */
export async function savePlacements(changes: Placement[] | Promise<Placement[]>): Promise<void> {
  const groupId = shownGroupId();
  const placements = new Map<string, Placement>();
  for (const { id, position, unsaved, readOnly } of useCanvas.getState().shapes.values()) {
    if (unsaved && !readOnly) placements.set(id, { id, position });
  }
  for (const { id, bends, labelIndex, unsaved, readOnly } of useCanvas.getState().links.values()) {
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
