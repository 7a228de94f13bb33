import { create } from "zustand";
import type { Edits } from "../ui/draft";

/** The changes that wait to be applied, by context. They outlive the page, but only in memory, since some are secret. */
export const useUnapplied = create<{ edits: ReadonlyMap<string, Edits> }>(() => ({ edits: new Map() }));

const none: Edits = new Map();

export function changeEdits(contextId: string, change: (now: Edits) => Edits): void {
  useUnapplied.setState(({ edits }) => {
    const [all, next] = [new Map(edits), change(edits.get(contextId) ?? none)];
    if (next.size > 0) all.set(contextId, next);
    else all.delete(contextId);
    return { edits: all };
  });
}

export function discardEdits(contextId: string): void {
  changeEdits(contextId, () => none);
}

export function useEdits(contextId: string): Edits {
  return useUnapplied(({ edits }) => edits.get(contextId) ?? none);
}

addEventListener("beforeunload", (event) => useUnapplied.getState().edits.size > 0 && event.preventDefault());
