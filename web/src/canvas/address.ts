// The address names the selected component, as NiFi's does. So it can be sent, and Back and reload return to it.

import { currentPlace } from "../ui/location";
import { fit } from "./camera";
import { itemOf } from "./scene";
import { useStage } from "./stage";
import { select, useCanvas } from "./store";

/** The state of a history entry that a selection wrote. Returning to one leaves the view where it was. */
const written = "selection";

/** What the address calls the group on show. It is undefined once the address leads elsewhere. */
function addressedGroup(): string | undefined {
  const [page = "process-groups", id = "root", part] = currentPlace().path;
  const { drawing } = useCanvas.getState();
  const isShown = id === drawing?.id || (id === "root" && drawing?.trail.length === 1);
  return isShown && (page === "process-groups" || page === "login") && part !== "controller-services" ? id : undefined;
}

/** NiFi names a selection as Processor/ID, or as bulk/ID,ID. */
function addressedIds(): string[] {
  return currentPlace().path[3]?.split(",") ?? [];
}

function writeSelection(selection: ReadonlySet<string>): void {
  const [group, ids] = [addressedGroup(), addressedIds()];
  if (!group || (ids.length === selection.size && ids.every((id) => selection.has(id)))) return;
  // A marquee changes a larger selection at each frame, and browsers limit how often an address may change.
  const link = `#/process-groups/${group}${selection.size === 1 ? `/bulk/${[...selection]}` : ""}`;
  if (link !== location.hash) history.replaceState(written, "", link);
}

/** Keeps the selection and the address in step, until the returned function is called. */
export function attachAddress(): () => void {
  let awaited: string[] = [];
  const showAwaited = () => {
    const ids = awaited;
    if (!ids.some((id) => itemOf(useStage.getState().scene, id))) return;
    awaited = [];
    select(ids);
    if (history.state !== written) fit(ids);
  };
  const follow = () => {
    awaited = addressedGroup() ? addressedIds() : [];
    showAwaited();
  };
  follow();
  addEventListener("hashchange", follow);
  const stopAwaiting = useStage.subscribe(showAwaited);
  const stopWriting = useCanvas.subscribe((now, before) => now.selection !== before.selection && writeSelection(now.selection));
  return () => {
    removeEventListener("hashchange", follow);
    stopAwaiting();
    stopWriting();
  };
}
