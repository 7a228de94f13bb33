import { call, Refusal } from "../api/client";
import type { Rearranged, Rollback } from "../api/schema";
import { select } from "../canvas/store";
import { plural } from "../ui/format";
import { reportResumption } from "../ui/liveChange";
import { reasonOf } from "../ui/notify";
import { edit } from "./edit";
import { note } from "./notes";

/** Takes back the user's latest edit or undo, or the edit of a number. */
export async function takeBack(way: "undo" | "redo", number?: number): Promise<void> {
  let done: Rollback;
  try {
    done = await edit(() => call(`POST /runnel-api/${way}`, { body: { edit: number } }));
  } catch (error) {
    if (error instanceof Refusal && error.message.startsWith("there is nothing to")) return note(`${reasonOf(error)}.`);
    throw error;
  }
  const returned = done.changes.filter(({ op }) => op === "added").map(({ id }) => id);
  if (returned.length > 0) select(returned);
  const { starts = [], stops = [] } = done;
  const effects = [
    starts.length > 0 && `That started ${plural(starts.length, "component")}.`,
    stops.length > 0 && `That stopped ${plural(stops.length, "component")}.`,
  ];
  note([`${way === "undo" ? "Undone" : "Redone"}: ${done.summary ?? "an edit"}.`, ...effects].filter(Boolean).join(" "));
}

/** Says what an edit did and what it halted, with a button that takes back that very edit. */
export function noteUndoable(text: string, change: Rearranged): void {
  const halted = change.affected.filter(({ state }) => state === "INVALID");
  const who = (halted.length === 1 && halted[0]?.name) || plural(halted.length, "component");
  const warning = halted.length > 0 ? ` ${who} cannot run until valid again.` : "";
  note(text + warning, change.edit ? { title: "Undo", run: () => takeBack("undo", change.edit) } : undefined);
  reportResumption(change);
}
