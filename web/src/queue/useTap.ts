import { useEffect, useState } from "react";
import { Refusal } from "../api/client";
import { readEvents } from "../api/events";
import type { FlowFileExcerpt, TapCounts, TapEvent } from "../api/schema";
import { useLive } from "../live/store";

export interface Sample extends FlowFileExcerpt {
  /** Counts up. A FlowFile can pass more than once. */
  number: number;
  time: string;
  handle?: string;
}

export interface TapOptions {
  rate: number;
  filter: string;
  paused: boolean;
}

export interface Tap {
  /** The newest is first. */
  samples: Sample[];
  counts: TapCounts;
  state: "opening" | "open" | "retrying" | "refused";
  /** Why it is not open. */
  reason?: unknown;
  /** The filter that the samples met. */
  filter: string;
}

export const mostSamples = 500;
const sampledBytes = 16 << 10;
const [flushMs, retryMs] = [200, 1000];
const noCounts: TapCounts = { sampled: 0, passedOver: 0, unmatched: 0, failed: 0 };
let lastNumber = 0;

/** Adds what one stream has counted since it last said, so that totals last through pauses and breaks. */
function plusNew(total: TapCounts, now: TapCounts, told: TapCounts): TapCounts {
  const grown = (name: "passedOver" | "unmatched" | "failed") => total[name] + now[name] - told[name];
  const lastFailure = now.failed > told.failed ? now.lastFailure : total.lastFailure;
  return { ...total, passedOver: grown("passedOver"), unmatched: grown("unmatched"), failed: grown("failed"), lastFailure };
}

type Update = (change: (tap: Tap) => Tap) => void;

/** Follows one stream, and returns why it ended. */
async function listen(id: string, rate: number, filter: string, signal: AbortSignal, update: Update): Promise<string> {
  let reason = "The server ended the tap.";
  let told: TapCounts | undefined;
  let arrived: Sample[] = [];
  const flush = () => {
    const fresh = arrived.reverse();
    arrived = [];
    if (fresh.length === 0 || signal.aborted) return;
    update(({ samples, counts, ...rest }) => ({
      ...rest,
      samples: [...fresh, ...samples].slice(0, mostSamples),
      counts: { ...counts, sampled: counts.sampled + fresh.length },
    }));
  };
  const onEvent = ({ data }: { data: string }) => {
    const { sample, time = "", handle, counts, ...event }: TapEvent = JSON.parse(data);
    const before = told ?? noCounts;
    if (!told)
      update((tap) => ({
        ...(tap.filter === filter ? tap : { samples: [], counts: noCounts, filter }),
        state: "open",
        reason: undefined,
      }));
    if (counts) update((tap) => ({ ...tap, counts: plusNew(tap.counts, counts, before) }));
    // A hidden tab's timers may run only once a minute.
    if (sample && arrived.push({ ...sample, time, handle, number: ++lastNumber }) >= mostSamples) flush();
    told = counts ?? before;
    reason = event.reason ?? reason;
  };
  const flusher = setInterval(flush, flushMs);
  try {
    const query = { rate, bytes: sampledBytes, filter: filter || undefined };
    await readEvents("GET /runnel-api/connections/{id}/tap", [{ id, query, signal }], onEvent);
    return reason;
  } finally {
    clearInterval(flusher);
    flush();
  }
}

async function follow(id: string, rate: number, filter: string, signal: AbortSignal, update: Update): Promise<void> {
  while (!signal.aborted) {
    const reason = await listen(id, rate, filter, signal, update).catch((error: unknown) =>
      error instanceof Refusal ? error : "The connection to the server was lost.",
    );
    if (signal.aborted) return;
    const refused = reason instanceof Refusal && [400, 403, 404].includes(reason.status);
    update((tap) => ({ ...tap, reason, state: refused ? "refused" : "retrying" }));
    if (refused) return;
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
}

/** Keeps a tap open unless it is paused. A new filter starts a new list once the server has taken it. */
export function useTap(id: string, { rate, filter, paused }: TapOptions): Tap & { clear: () => void } {
  const [tap, setTap] = useState<Tap>({ samples: [], counts: noCounts, state: "opening", filter });
  // The page's own stream notices a link that dies in silence, and this one is then opened anew.
  const lost = useLive(({ link }) => link === "lost");
  useEffect(() => {
    if (paused) return;
    const stop = new AbortController();
    setTap((now) => ({ ...now, state: now.state === "retrying" ? now.state : "opening" }));
    void follow(id, rate, filter, stop.signal, setTap);
    return () => stop.abort();
  }, [id, rate, filter, paused, lost]);
  return { ...tap, clear: () => setTap((now) => ({ ...now, samples: [], counts: noCounts })) };
}
