import { useCallback, useSyncExternalStore } from "react";
import { create } from "zustand";
import type { LiveStatus, StatusEvent } from "../api/schema";

// Figures are kept by id, each with its own listeners, so a tick redraws only what changed.
const statuses = new Map<string, LiveStatus>();
const listeners = new Map<string, Set<() => void>>();

interface Live {
  /** "lost" means that figures are stale, and that the stream is being opened again. */
  link: "opening" | "open" | "lost";
  /** Counts the status events. */
  tick: number;
  rootId: string;
}

export const useLive = create<Live>(() => ({ link: "opening", tick: 0, rootId: "" }));

/** All that is watched. It is changed in place; `useLive`'s tick says when. */
export const liveStatuses: ReadonlyMap<string, LiveStatus> = statuses;

export function onStatus(id: string, listener: () => void): () => void {
  const set = listeners.get(id) ?? new Set();
  listeners.set(id, set.add(listener));
  return () => {
    if (set.delete(listener) && set.size === 0) listeners.delete(id);
  };
}

/** The figures of a component that is watched. */
export function useStatus(id: string): LiveStatus | undefined {
  return useSyncExternalStore(
    useCallback((listener) => onStatus(id, listener), [id]),
    () => statuses.get(id),
  );
}

/** Whether some events make a known component invalid, or valid again. */
export function changesValidity(events: StatusEvent[]): boolean {
  return events.some(({ components }) =>
    components.some(({ id, runStatus }) => {
      const known = statuses.get(id);
      return known && (known.runStatus === "Invalid") !== (runStatus === "Invalid");
    }),
  );
}

/** Takes the events of one instant. */
export function applyStatuses(events: StatusEvent[]): void {
  const changed = new Set<string>();
  let { rootId } = useLive.getState();
  for (const event of events) {
    for (const id of event.full ? [...statuses.keys()] : (event.gone ?? [])) {
      statuses.delete(id);
      changed.add(id);
    }
    for (const status of event.components) {
      statuses.set(status.id, status);
      changed.add(status.id);
      if (status.kind === "group" && !status.groupId) rootId = status.id;
    }
  }
  for (const id of changed) for (const listener of listeners.get(id) ?? []) listener();
  useLive.setState(({ tick }) => ({ tick: tick + 1, rootId }));
}
