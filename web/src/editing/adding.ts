import { call, revision } from "../api/client";
import { queryClient } from "../api/reads";
import type { Position } from "../api/schema";
import { boxAround } from "../canvas/geometry";
import { snapped } from "../canvas/moves";
import { sizeOf } from "../canvas/sizes";
import { useCanvas } from "../canvas/store";
import { typesQuery } from "../catalog/types";
import { open } from "../dialogs";
import { edit, shownGroupId } from "./edit";
import { insertProcessor } from "./insertion";
import { askName } from "./NameDialog";
import { placeFor, showAdded } from "./placing";

export type Addable = "processor" | "input port" | "output port" | "group" | "funnel" | "label";

/** The corner of a new shape that is centred on a point, or else at a free place in view. */
function cornerFor(kind: Addable, at?: Position): Position {
  return at ? snapped(boxAround(at, sizeOf({ kind }))) : placeFor(sizeOf({ kind }));
}

/** Adds a shape and selects it, after asking for its type or its name. */
export async function addShape(kind: Addable, at?: Position): Promise<unknown> {
  const id = shownGroupId();
  const position = cornerFor(kind, at);
  const request = <Fields>(fields: Fields) => ({ id, body: { revision: revision(), component: { position, ...fields } } });
  const add = async (create: () => Promise<{ id?: string }>) => {
    const { id = "" } = await edit(create);
    showAdded([id]);
    return id;
  };
  const named = (create: (name: string) => Promise<{ id?: string }>) =>
    askName({ title: `Add ${kind}`, verb: "Add", act: (name) => add(() => create(name)) });
  switch (kind) {
    case "processor": {
      const type = await open.typePicker({ kind });
      return type && add(() => call("POST /nifi-api/process-groups/{id}/processors", request({ type })));
    }
    case "input port":
      return named((name) => call("POST /nifi-api/process-groups/{id}/input-ports", request({ name })));
    case "output port":
      return named((name) => call("POST /nifi-api/process-groups/{id}/output-ports", request({ name })));
    case "group": {
      const contextId = useCanvas.getState().drawing?.parameterContext?.id;
      const parameterContext = contextId ? { id: contextId } : undefined;
      return named((name) => call("POST /nifi-api/process-groups/{id}/process-groups", request({ name, parameterContext })));
    }
    case "funnel":
      return add(() => call("POST /nifi-api/process-groups/{id}/funnels", request({})));
    case "label":
      return open.label({ id: await add(() => call("POST /nifi-api/process-groups/{id}/labels", request(sizeOf({ kind })))) });
  }
}

/** Puts a new processor into a connection, at or near a point. */
export async function insertNewProcessor(linkId: string, near?: Position): Promise<void> {
  const type = await open.typePicker({ kind: "processor", needsInput: true });
  if (!type) return;
  const known = (await queryClient.ensureQueryData(typesQuery)).find(({ definition }) => definition.type === type);
  const relationships = known?.kind === "processor" ? known.definition.supportedRelationships.map(({ name }) => name) : [];
  const position = cornerFor("processor", near);
  await insertProcessor(linkId, { type, position }, relationships);
}

/** Adds what was dragged from the toolbar. A processor that is dropped on a connection goes into it. */
export function dropShape(kind: Addable, at: Position, linkId?: string): Promise<unknown> {
  return linkId ? insertNewProcessor(linkId, at) : addShape(kind, at);
}
