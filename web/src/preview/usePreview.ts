import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { call, type Draft } from "../api/client";
import type { Preview, ProcessorConfig } from "../api/schema";
import { type Sample, type Site, sourceOf, tryOn, whileBusy } from "../expression/sample";
import { takingTurns } from "../expression/turns";

const limits = { outputs: 50, bytes: 64 << 10 };
const inTurn = takingTurns();

interface Previewing {
  preview: Preview | undefined;
  error: unknown;
  /** What is on show, if anything, is of earlier settings or another sample. */
  running: boolean;
  runAgain: () => void;
}

/** Runs a preview once the draft has held still for a moment. A tab uses only one of the server's places. */
export function usePreview(site: Site, config: Draft<ProcessorConfig>, sample: Sample): Previewing {
  const draft = JSON.stringify(config);
  const [settled] = useDebouncedValue(draft, 300);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["preview", site.processorId, settled, sourceOf(sample)],
    queryFn: ({ signal }) =>
      inTurn(signal, () =>
        tryOn(site, sample, (flowFile) =>
          call("POST /runnel-api/previews", {
            body: {
              processor: { id: site.processorId, config: JSON.parse(settled) },
              flowFiles: flowFile && [flowFile],
              ...limits,
            },
          }),
        ),
      ),
    retry: whileBusy,
    placeholderData: keepPreviousData,
    // The key holds the draft, and so any password typed into it.
    gcTime: 0,
  });
  return { preview: error ? undefined : data, error, running: isFetching || settled !== draft, runAgain: () => void refetch() };
}
