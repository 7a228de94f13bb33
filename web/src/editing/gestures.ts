import { call, revision } from "../api/client";
import { nameOf } from "../api/kinds";
import { refreshReads } from "../api/reads";
import type { Placement, Position } from "../api/schema";
import type { Gestures } from "../canvas/drags";
import { select, useCanvas } from "../canvas/store";
import { open } from "../dialogs";
import { choose } from "../ui/ChoiceDialog";
import { reportResumption } from "../ui/liveChange";
import { reportFailure } from "../ui/notify";
import { editUnlessHalting, shownGroupId } from "./edit";
import { moveToGroup } from "./grouping";
import { insertProcessor } from "./insertion";
import { savePlacements } from "./placing";

async function gesture(name: string, act: () => Promise<unknown>): Promise<void> {
  await act().catch((error: unknown) => reportFailure(name, error));
}

function arrange(placements: Placement[]): Promise<void> {
  return gesture("Moving", () => savePlacements(placements));
}

export function connect(from: string, to: string): Promise<void> {
  return gesture("Connecting", async () => {
    const id = await open.newConnection({ groupId: shownGroupId(), from, to });
    if (!id) return;
    select([id]);
    await refreshReads();
  });
}

/** What a connection to a shape ends at: the shape, or one of a group's ports. */
async function inletOf(shapeId: string): Promise<string | undefined> {
  const shape = useCanvas.getState().shapes.get(shapeId);
  if (shape?.kind !== "group" && shape?.kind !== "remote group") return shapeId;
  const ports = shape.inputs ?? [];
  if (ports.length === 0) throw new Error(`${nameOf(shape)} has no input port. Add one inside it first.`);
  if (ports.length === 1) return ports[0]?.id;
  const choices = ports.map(({ id, port }) => ({ id, title: port ?? id }));
  return choose({ title: "Choose an input port", subtitle: nameOf(shape), choices });
}

export function retarget(linkId: string, to: string): Promise<void> {
  return gesture("Rerouting", async () => {
    const inlet = await inletOf(to);
    if (!inlet) return;
    const version = useCanvas.getState().links.get(linkId)?.version;
    const body = { revision: revision(version), component: { destination: { id: inlet } } };
    const change = await editUnlessHalting("Reroute", (allowInvalid) =>
      call("PUT /runnel-api/connections/{id}", { id: linkId, query: { allowInvalid }, body }),
    );
    if (change) reportResumption(change);
  });
}

function moveInto(ids: string[], groupId: string): Promise<void> {
  return gesture("Moving", () => moveToGroup(ids, groupId));
}

function insert(linkId: string, processorId: string, position: Position): Promise<void> {
  const { relationships = [] } = useCanvas.getState().shapes.get(processorId) ?? {};
  return gesture("Inserting", () => insertProcessor(linkId, { processorId, position }, relationships));
}

export const gestures: Gestures = { arrange, connect, retarget, moveInto, insert };
