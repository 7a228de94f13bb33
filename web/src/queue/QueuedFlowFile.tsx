import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call, Refusal } from "../api/client";
import type { FlowFile } from "../api/schema";
import { FlowFileLinks, FlowFilePanel } from "../flowfile/FlowFilePanel";
import { SidePanel } from "../ui/Beside";
import { Empty } from "../ui/Empty";
import { Failure } from "../ui/Failure";
import { formatDuration } from "../ui/format";
import { Loading } from "../ui/Loaded";

interface Props {
  connectionId: string;
  uuid: string;
  /** It is read again with each listing. */
  listedAt: number;
}

function timesOf({ queuedDuration, lineageDuration, penalized, penaltyExpiresIn }: FlowFile): string[] {
  const times = [`Queued for ${formatDuration(queuedDuration)}`, `Lineage ${formatDuration(lineageDuration)}`];
  return penalized ? [...times, `Penalized for another ${formatDuration(penaltyExpiresIn)}`] : times;
}

export function QueuedFlowFile({ connectionId, listedAt, ...props }: Props): ReactNode {
  // Reading content is recorded in provenance, so rows that a held arrow key passes are not read.
  const [uuid] = useDebouncedValue(props.uuid, 120);
  const { data, error } = useQuery({
    queryKey: ["queued", connectionId, uuid, listedAt],
    queryFn: ({ signal }) => call("GET /nifi-api/flowfile-queues/{id}/flowfiles/{uuid}", { id: connectionId, uuid, signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const flowFile = data?.flowFile;
  if (flowFile) {
    const { size, filename, mimeType, attributes } = flowFile;
    const source = { size, filename, mimeType, queued: { connectionId, uuid: flowFile.uuid } };
    return <FlowFilePanel attributes={attributes} source={source} facts={timesOf(flowFile)} />;
  }
  return (
    <SidePanel label="FlowFile" title="FlowFile" subtitle={<FlowFileLinks uuid={uuid} />}>
      {error instanceof Refusal && error.status === 404 ? (
        <Empty>This FlowFile has left the queue. Its lineage shows where it went.</Empty>
      ) : error ? (
        <Failure error={error} />
      ) : (
        <Loading />
      )}
    </SidePanel>
  );
}
