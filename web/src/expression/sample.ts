// The FlowFile on which a processor's expressions, rules and preview are tried.

import { queryOptions, useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { call, Refusal } from "../api/client";
import { queryClient } from "../api/reads";
import type { FlowFileSource, Samples, Sample as Stored } from "../api/schema";

export interface Typed {
  attributes: Record<string, string>;
  text: string;
}

/** "none" has a processor run as a source. */
export type Sample = Stored | Typed | "none";

/** Outside a processor there are only typed samples. */
export interface Site {
  groupId: string;
  processorId?: string;
  /** Trials do without the processor's state, which only those who may change it can see. */
  readOnly?: boolean;
}

interface Choice {
  picked?: Sample;
  /** Kept while another is picked. */
  typed?: Typed;
}

interface Offer extends Samples {
  suggested: Sample;
  /** It stands in for one that has moved on. */
  substitute?: boolean;
}

const blank: Typed = { attributes: {}, text: "" };
const useChoices = create<Record<string, Choice>>(() => ({}));
const keyOf = ({ groupId, processorId }: Site) => processorId ?? groupId;

export const isStored = (sample: Sample): sample is Stored => sample !== "none" && "ref" in sample;
export const isTyped = (sample: Sample): sample is Typed => sample !== "none" && "text" in sample;
export const isQueued = (sample: Stored): boolean => sample.ref.connectionId !== undefined;

/** Names or spells out a sample for the server. */
export function sourceOf(sample: Sample): FlowFileSource | undefined {
  if (sample === "none") return undefined;
  return isStored(sample) ? sample.ref : sample;
}

async function fetchOffer(id: string | undefined): Promise<Offer> {
  const found: Samples = id
    ? await call("GET /runnel-api/processors/{id}/samples", { id })
    : { samples: [], source: false, takesInput: true, previewable: false };
  return { ...found, suggested: found.source ? "none" : (found.samples[0] ?? blank) };
}

function offerOf({ processorId }: Site) {
  return queryOptions({
    queryKey: ["sample", processorId],
    queryFn: () => fetchOffer(processorId),
    // A sample holds still while the user goes from field to field. The lack of one does not.
    staleTime: ({ state }) => (state.data?.samples.length ? 60_000 : 0),
  });
}

function settle(offer: Offer | undefined, { picked, typed }: Choice = {}): Sample | undefined {
  return picked ?? (offer?.suggested === blank ? (typed ?? blank) : offer?.suggested);
}

export interface Sampling {
  /** Undefined until the server has answered. */
  sample: Sample | undefined;
  typed?: Typed;
  offer?: Samples;
  error: unknown;
}

export function useSample(site: Site): Sampling {
  const choice = useChoices((choices) => choices[keyOf(site)]);
  const { data, error } = useQuery(offerOf(site));
  return { sample: settle(data, choice), typed: choice?.typed, offer: data, error };
}

export async function currentSample(site: Site): Promise<Sample | undefined> {
  return settle(await queryClient.ensureQueryData(offerOf(site)), useChoices.getState()[keyOf(site)]);
}

export function pickSample(site: Site, picked: Sample | undefined): void {
  const key = keyOf(site);
  useChoices.setState((choices) => ({ [key]: { picked, typed: picked && isTyped(picked) ? picked : choices[key]?.typed } }));
}

/** Takes another sample for one that has left its queue or the archive: if it can, the same FlowFile in provenance. */
async function replace(site: Site, gone: Stored): Promise<void> {
  const { queryKey } = offerOf(site);
  const offer = await fetchOffer(site.processorId);
  const picked = useChoices.getState()[keyOf(site)]?.picked;
  // On a busy queue with no history, each substitute would be gone in its turn.
  if (picked ? picked !== gone : queryClient.getQueryData(queryKey)?.substitute) return;
  const past = offer.samples.filter((sample) => !isQueued(sample));
  const suggested = past.find(({ attributes }) => attributes.uuid === gone.attributes.uuid) ?? past[0] ?? offer.suggested;
  queryClient.setQueryData(queryKey, { ...offer, suggested, substitute: true });
  pickSample(site, undefined);
}

/** Runs a trial. If its sample is gone, those who show it are given another before they hear of that. */
export async function tryOn<T>(site: Site, sample: Sample, trial: (flowFile?: FlowFileSource) => Promise<T>): Promise<T> {
  try {
    return await trial(sourceOf(sample));
  } catch (error) {
    if (error instanceof Refusal && error.status === 404 && isStored(sample)) await replace(site, sample);
    throw error;
  }
}

/** Whether to repeat a trial, which is so only if the server was busy with others. */
export function whileBusy(failures: number, error: unknown): boolean {
  return error instanceof Refusal && error.status === 429 && failures < 3;
}
