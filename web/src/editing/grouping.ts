import { call } from "../api/client";
import { nameOf } from "../api/kinds";
import { boundsOf, boxAround, centreOf } from "../canvas/geometry";
import { snapped } from "../canvas/moves";
import { sizeOf } from "../canvas/sizes";
import { select, useCanvas } from "../canvas/store";
import { plural } from "../ui/format";
import { edit, editUnlessHalting, shownGroupId } from "./edit";
import { boxOf } from "./geometry";
import { askName } from "./NameDialog";
import type { Scene } from "./scene";
import { noteUndoable } from "./undoing";

export function groupSelection({ drawing, shapes }: Scene): Promise<unknown> {
  const position = snapped(boxAround(centreOf(boundsOf(shapes.map(boxOf))), sizeOf({ kind: "group" })));
  return askName({
    title: `Group ${plural(shapes.length, "component")}`,
    description: "Connections that cross its border get ports, and keep their queues.",
    verb: "Group",
    act: async (name) => {
      const body = { ids: shapes.map(({ id }) => id), name, position };
      const { id } = await edit(() => call("POST /runnel-api/process-groups/{id}/group", { id: drawing.id, body }));
      if (id) select([id]);
    },
  });
}

/** Moves shapes into a group beside them, or to the parent. */
export async function moveToGroup(ids: string[], groupId: string): Promise<void> {
  const { shapes } = useCanvas.getState();
  const [only, target] = [ids.length === 1 ? shapes.get(ids[0] ?? "") : undefined, shapes.get(groupId)];
  const id = shownGroupId();
  const change = await editUnlessHalting("Move", (allowInvalid) =>
    call("POST /runnel-api/process-groups/{id}/move", { id, query: { allowInvalid }, body: { ids, groupId } }),
  );
  if (!change) return;
  select(target ? [groupId] : []);
  const what = only ? nameOf(only) : plural(ids.filter((each) => shapes.has(each)).length, "component");
  noteUndoable(`Moved ${what} ${target ? `into ${nameOf(target)}` : "to the parent group"}.`, change);
}
