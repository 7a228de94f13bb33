import { queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import { call } from "../../api/client";
import type { RecordTrial } from "../../api/schema";
import { type Sample, sourceOf, tryOn, whileBusy } from "../sample";
import type { Settings } from "../settings";
import { takingTurns } from "../turns";

const inTurn = takingTurns();

/** Whether a field's processor has a reader that its text can be tried with. */
export function canTry({ code, processorId, readOnly }: Omit<Settings, "scope">): boolean {
  return code?.reader !== undefined && processorId !== undefined && !readOnly;
}

/** Reads the sample with the processor's reader. With no text, it only finds the fields. */
export function trialOf(field: Omit<Settings, "scope">, sample: Sample, text: string): UseQueryOptions<RecordTrial> {
  const { processorId, code } = field;
  const asked = {
    processorId,
    reader: code?.reader,
    ...(code?.language === "sql" ? { query: text } : { path: text, from: code?.from }),
  };
  return queryOptions<RecordTrial>({
    queryKey: ["record trial", asked, sourceOf(sample)],
    queryFn: ({ signal }) =>
      inTurn(signal, () =>
        tryOn(field, sample, (flowFile) => call("POST /runnel-api/records/trials", { body: { ...asked, flowFile } })),
      ),
    retry: whileBusy,
    staleTime: 10_000,
    gcTime: 10_000,
    meta: { followsFlow: true },
  });
}
