import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { call, type Draft } from "../api/client";
import type { FlowFileExcerpt, Preview, PreviewRequest, ProcessorConfig } from "../api/schema";
import { type Sample, type Site, sourceOf, tryOn, whileBusy } from "../expression/sample";
import { takingTurns } from "../expression/turns";
import { recordsIn } from "./records";

const limits = { outputs: 50, bytes: 64 << 10 };
const mostBytes = 1 << 20;
const inTurn = takingTurns();

/** Records are read from more of their content than its start: Parquet and Excel only from all of it. */
function lacksRecords(excerpt: FlowFileExcerpt): boolean {
  const records = excerpt.truncated ? recordsIn(excerpt) : undefined;
  return records === "avro" || (records !== undefined && excerpt.size <= mostBytes);
}

async function run(body: Draft<PreviewRequest>): Promise<Preview> {
  const preview = await call("POST /runnel-api/previews", { body: { ...body, ...limits } });
  if (![...preview.inputs, ...preview.outputs].some(lacksRecords)) return preview;
  return call("POST /runnel-api/previews", { body: { ...body, ...limits, bytes: mostBytes } });
}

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
          run({ processor: { id: site.processorId, config: JSON.parse(settled) }, flowFiles: flowFile && [flowFile] }),
        ),
      ),
    retry: whileBusy,
    placeholderData: keepPreviousData,
    // The key holds the draft, and so any password typed into it.
    gcTime: 0,
    // A reader or a writer may be enabled or edited meanwhile.
    meta: { followsFlow: true },
  });
  return { preview: error ? undefined : data, error, running: isFetching || settled !== draft, runAgain: () => void refetch() };
}
