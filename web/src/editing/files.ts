import { call, clientId, send } from "../api/client";
import type { Position } from "../api/schema";
import { sizeOf } from "../canvas/sizes";
import { downloadBlob } from "../ui/download";
import { plural } from "../ui/format";
import { reportFailure } from "../ui/notify";
import { edit, shownGroupId } from "./edit";
import { note } from "./notes";
import { showProblems } from "./ProblemsDialog";
import { placeFor, showAdded } from "./placing";
import type { Subject } from "./scene";

/** Adds each flow file as a stopped group, named after it, and tells what in them will not run. */
export async function importFiles(files: File[], near?: Position): Promise<void> {
  const id = shownGroupId();
  for (const file of files) {
    await importFile(id, file, near).catch((error: unknown) => reportFailure(`Importing ${file.name}`, error));
  }
}

async function importFile(parentId: string, file: File, near?: Position): Promise<void> {
  const name = file.name.replace(/(?<=.)\.[^.]*$/, "").replaceAll("_", " ");
  const { x, y } = placeFor(sizeOf({ kind: "group" }), near);
  const body = new FormData();
  const fields = { groupName: name, positionX: String(x), positionY: String(y), clientId, file };
  for (const [field, value] of Object.entries(fields)) body.set(field, value);
  const { id = "" } = await edit(() => call("POST /nifi-api/process-groups/{id}/process-groups/upload", { id: parentId, body }));
  showAdded([id]);
  const { problems } = await call("GET /runnel-api/process-groups/{id}/problems", { id });
  const faulty = [...Map.groupBy(problems, (problem) => problem.id ?? "")].map(([id, own]) => ({
    id,
    path: own[0]?.path ?? id,
    reasons: own.map(({ message }) => message),
  }));
  note(`Imported ${name}. All in it is stopped${faulty.length === 0 ? ", and ready to start" : ""}.`);
  if (faulty.length === 0) return;
  await showProblems({ title: `${plural(faulty.length, "component")} will not run yet`, subtitle: `In ${file.name}`, faulty });
}

export function pickFiles(near?: Position): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: ".json,.yaml,.yml", multiple: true });
  input.addEventListener("change", () => void importFiles([...(input.files ?? [])], near));
  input.click();
}

/** Saves a group's definition. It is read first, since the reply says which secrets it lacks. */
export async function downloadGroup({ id, name }: Subject, format: "json" | "yaml", withServices: boolean): Promise<void> {
  const request = { id, query: { includeReferencedServices: withServices } };
  const response = await (format === "json"
    ? send("GET /nifi-api/process-groups/{id}/download", request)
    : send("GET /runnel-api/process-groups/{id}/export", request));
  downloadBlob(await response.blob(), `${name.replaceAll(" ", "_")}.${format}`);
  const omitted = Number(response.headers.get("Runnel-Omitted-Secret-Count"));
  if (omitted > 0) note(`The file leaves out ${plural(omitted, "sensitive value")}, to be set again wherever it is imported.`);
}
