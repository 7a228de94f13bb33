import { useState } from "react";
import { call } from "../api/client";
import type { LiveChange, Resumption } from "../api/schema";
import { haltingReason } from "../ui/liveChange";
import { reportDone } from "../ui/notify";
import { type Action, useAction } from "../ui/useAction";
import { requestOf } from "./fields";
import type { Editor } from "./useEditor";

/** Saves the draft while the flow runs, with no stop and start. */
export function saveDraft({ form, draft }: Editor, allowInvalid = false): Promise<LiveChange> {
  const { id, kind } = form.component;
  const query = { allowInvalid };
  return draft.apply(({ changes, values, revision }) => {
    const { name, config } = requestOf(changes, values);
    return kind === "processor"
      ? call("PUT /runnel-api/processors/{id}", { id, query, body: { revision, component: { name, config } } })
      : call("PUT /runnel-api/controller-services/{id}", { id, query, body: { revision, component: { name, ...config } } });
  });
}

export interface Applying extends Action<{ anyway: boolean }> {
  /** What the draft would halt, if that is why it was refused. */
  halting?: string;
  /** What did not run again after the change was made. */
  stalled: Resumption[];
}

/** Applies the draft and closes the dialog, unless something did not resume. */
export function useApply(editor: Editor, onClose: () => void): Applying {
  const [stalled, setStalled] = useState<Resumption[]>([]);
  const [tried, setTried] = useState("");
  const request = JSON.stringify(editor.request);
  const action = useAction(async ({ anyway }: { anyway: boolean }) => {
    if (!editor.draft.dirty) return onClose();
    setTried(request);
    setStalled([]);
    const { affected } = await saveDraft(editor, anyway);
    const surprises = affected.filter(({ state }) => state === "FAILED" || (state === "INVALID" && !anyway));
    if (surprises.length > 0) return setStalled(surprises);
    if (affected.length > 0) reportDone(`Applied to ${editor.draft.values.name}. ${outcomeOf(affected)}`);
    onClose();
  });
  const { id, state } = editor.form.component;
  const settled = state === "running" || !editor.form.meantToRun;
  const halting = haltingReason(action.error);
  return {
    ...action,
    error: halting || tried !== request ? undefined : action.error,
    halting: tried === request ? halting : undefined,
    stalled: editor.draft.dirty ? [] : stalled.filter((each) => !(each.id === id && settled)),
  };
}

function outcomeOf(affected: Resumption[]): string {
  const behind = affected.find(({ state }) => state === "INVALID") ?? affected.find(({ state }) => state !== "RUNNING");
  if (!behind) return affected.length === 1 ? "It is running." : "All that it reached is running.";
  const name = behind.name ?? behind.id;
  return behind.state === "INVALID" ? `${name} stands still until it is valid.` : `${name} is still starting.`;
}
