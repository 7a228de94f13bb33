import { useEffect } from "react";
import { create } from "zustand";
import { Refusal } from "../api/client";
import { readEvents } from "../api/events";
import { refreshReads } from "../api/reads";
import type { StatusEvent } from "../api/schema";
import { applyStatuses, changesValidity, useLive } from "./store";

interface Scope {
  group: string;
  recursive: boolean;
}

const wholeNode: Scope = { group: "root", recursive: false };
const useScope = create<Scope>(() => wholeNode);

const retryPauseMs = 1000;
/** The server speaks at least every 15 seconds, so a longer silence is a link that died unannounced. */
const silenceLimitMs = 20_000;

/** Says whose figures and edits the page on show needs. With no such page, it is the root's own members. */
export function useWatch(group: string, recursive = false): void {
  useEffect(() => {
    useScope.setState({ group, recursive });
    return () => useScope.setState(wholeNode);
  }, [group, recursive]);
}

/** Keeps one stream open. A hidden tab gives it up, since a browser has only six connections to a server. */
export function useStream(visible: boolean): void {
  const { group, recursive } = useScope();
  useEffect(() => {
    if (!visible) return;
    const stop = new AbortController();
    void follow({ group, recursive }, stop.signal);
    return () => stop.abort();
  }, [group, recursive, visible]);
}

async function follow(scope: Scope, stopped: AbortSignal): Promise<void> {
  while (!stopped.aborted) {
    const failure = await listen(scope, stopped).catch((error: unknown) => error);
    if (stopped.aborted) return;
    if (failure instanceof Refusal && failure.status === 404 && scope.group !== wholeNode.group) {
      // The group is gone. Its page learns that by reading, and an undo may bring it back.
      void refreshReads();
      return follow({ ...wholeNode, recursive: true }, stopped);
    }
    if (failure) useLive.setState({ link: "lost" });
    await new Promise((resolve) => setTimeout(resolve, failure ? retryPauseMs : 0));
  }
}

async function listen(scope: Scope, stopped: AbortSignal): Promise<void> {
  const silence = new AbortController();
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => silence.abort(), silenceLimitMs);
  };
  let instant: StatusEvent[] = [];
  const request = { query: { ...scope, totals: true }, signal: AbortSignal.any([stopped, silence.signal]) };
  const onEvent = ({ event, data }: { event?: string; data: string }) => {
    heard();
    if (event === "status") {
      const status: StatusEvent = JSON.parse(data);
      instant.push(status);
      if (status.more) return;
      // A service that fails or recovers changes its users' problems, with no edit to tell of it.
      if (changesValidity(instant)) void refreshReads();
      applyStatuses(instant);
      instant = [];
      return;
    }
    if (event === "hello") useLive.setState({ link: "open" });
    if (event === "hello" || event === "flow") void refreshReads();
  };
  await readEvents("GET /runnel-api/events", [request], onEvent, heard).finally(() => clearTimeout(watchdog));
  if (watchdog === undefined) throw new Refusal(0, "The stream ended before it began.");
}
