import { useWindowEvent } from "@mantine/hooks";
import { call, revision } from "../api/client";
import type { CopyRequestEntity, Position } from "../api/schema";
import { centreOf } from "../canvas/geometry";
import { snapped } from "../canvas/moves";
import { useCanvas } from "../canvas/store";
import { isForControl } from "../commands/run";
import { copyText } from "../ui/CopyButton";
import { plural } from "../ui/format";
import { reportFailure } from "../ui/notify";
import { boundsOfClipping, type Clipping, clippingAt, listsByKind, parseClipping } from "./clipping";
import { edit, shownGroupId } from "./edit";
import { note } from "./notes";
import { placeFor, showAdded } from "./placing";
import { type Scene, sceneOf } from "./scene";

/** For the menu, where the browser does not let the clipboard be read. */
let lastCopied = "";

/** The selected shapes, with all connections among them. */
function clip({ drawing, shapes }: Scene): Promise<Clipping> {
  const ids = new Set(shapes.map(({ id }) => id));
  const among = drawing.links.filter(({ source, destination }) => ids.has(source.shapeId) && ids.has(destination.shapeId));
  const members = [...shapes, ...among.map(({ id }) => ({ id, kind: "connection" }))];
  const body: CopyRequestEntity = {};
  for (const [kind, list] of Object.entries(listsByKind)) {
    body[list] = members.filter((member) => member.kind === kind).map(({ id }) => id);
  }
  return call("POST /nifi-api/process-groups/{id}/copy", { id: drawing.id, body });
}

export async function copySelection(scene: Scene): Promise<void> {
  const copying = clip(scene).then((clipping) => {
    lastCopied = JSON.stringify(clipping, null, 2);
    return lastCopied;
  });
  if (isSecureContext) {
    // Safari allows a write only while the key is down, so it is given the promise.
    const item = new ClipboardItem({ "text/plain": copying.then((text) => new Blob([text], { type: "text/plain" })) });
    await Promise.all([copying, navigator.clipboard.write([item])]);
  } else {
    await copyText(await copying);
  }
  note(`Copied ${scene.shape ? scene.subject?.name : plural(scene.shapes.length, "component")}.`);
}

async function add(clipping: Clipping, corner: Position): Promise<void> {
  const id = shownGroupId();
  const { flow } = await edit(async () => {
    const group = await call("GET /nifi-api/process-groups/{id}", { id });
    const body = { revision: revision(group.revision?.version), copyResponse: clippingAt(clipping, corner) };
    return call("PUT /nifi-api/process-groups/{id}/paste", { id, body });
  });
  showAdded(Object.values(listsByKind).flatMap((list) => flow?.[list].flatMap((added) => added?.id ?? []) ?? []));
}

async function paste(text: string, at: Position | undefined): Promise<void> {
  const clipping = parseClipping(text);
  if (!clipping) return note("The clipboard holds no components. Copy some here, on another server or in NiFi.");
  await add(clipping, at ? snapped(at) : placeFor(boundsOfClipping(clipping)));
}

export async function pasteFromClipboard(at?: Position): Promise<void> {
  const text = isSecureContext ? await navigator.clipboard.readText().catch(() => lastCopied) : lastCopied;
  if (!text) return note("The clipboard is empty, or the browser does not let it be read. Try pasting by keyboard.");
  await paste(text, at);
}

export async function duplicateSelection(scene: Scene): Promise<void> {
  const clipping = await clip(scene);
  const bounds = boundsOfClipping(clipping);
  await add(clipping, placeFor(bounds, centreOf(bounds)));
}

/** Serves the browser's own copy and paste, which need no permission. */
export function useClipboardEvents(): void {
  const sceneToCopy = (event: Event) => {
    const scene = sceneOf(useCanvas.getState());
    const meantForText = isForControl(event) || getSelection()?.isCollapsed === false;
    return !meantForText && scene?.shapes.length ? scene : undefined;
  };
  // Safari offers to copy only text, unless it is told otherwise.
  useWindowEvent("beforecopy", (event) => sceneToCopy(event) && event.preventDefault());
  useWindowEvent("copy", (event) => {
    const scene = sceneToCopy(event);
    if (!scene) return;
    event.preventDefault();
    copySelection(scene).catch((error: unknown) => reportFailure("Copy", error));
  });
  useWindowEvent("paste", (event) => {
    const { drawing, view } = useCanvas.getState();
    if (isForControl(event) || !drawing || drawing.readOnly) return;
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    paste(text, view?.pointer()).catch((error: unknown) => reportFailure("Paste", error));
  });
}
