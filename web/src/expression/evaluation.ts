import { keepPreviousData, queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Evaluation } from "../api/schema";
import { type Sample, type Site, sourceOf, tryOn, whileBusy } from "./sample";
import { takingTurns } from "./turns";

export interface Trial {
  text: string;
  /** See `as` in the server's evaluations. */
  as?: "condition" | "text";
  /** The trial waits while this is undefined. */
  sample: Sample | undefined;
}

/** A reply, with the text that its line and column are in. */
export type Evaluated = Evaluation & { text: string };

// The field that is being typed in does not wait behind a long list of rules.
const turns = { field: takingTurns(), list: takingTurns() };

export function evaluationOf(site: Site, trial: Trial, lane: keyof typeof turns): UseQueryOptions<Evaluated> {
  const { text, as, sample } = trial;
  const place = site.processorId && !site.readOnly ? { processorId: site.processorId } : { groupId: site.groupId };
  return queryOptions<Evaluated>({
    queryKey: ["evaluation", lane, place, text, as, sample && sourceOf(sample)],
    queryFn: ({ signal }) =>
      turns[lane](signal, () =>
        tryOn(site, sample ?? "none", async (flowFile) => ({
          ...(await call("POST /runnel-api/expressions/evaluations", { body: { ...place, expression: text, as, flowFile } })),
          text,
        })),
      ),
    enabled: sample !== undefined,
    retry: whileBusy,
    placeholderData: keepPreviousData,
    gcTime: 0,
    meta: { followsFlow: true },
  });
}
