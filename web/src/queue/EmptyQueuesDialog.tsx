import { Anchor, Button, Progress, Text } from "@mantine/core";
import { type ReactNode, useRef, useState } from "react";
import type { Ref } from "../api/kinds";
import { useRead } from "../api/reads";
import type { DropRequest } from "../api/schema";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { formatBytes, plural } from "../ui/format";
import { links } from "../ui/location";
import { useAction } from "../ui/useAction";
import { drop } from "./drop";

function amount(count: number, bytes: number): string {
  return `${plural(count, "FlowFile")} (${formatBytes(bytes)})`;
}

function useQueued(
  { kind, id }: Ref,
  enabled: boolean,
): { queued?: { flowFilesQueued: number; bytesQueued: number }; error: unknown } {
  const isGroup = kind === "group";
  const group = useRead("GET /nifi-api/flow/process-groups/{id}/status", { id }, { refresh: 1, enabled: enabled && isGroup });
  const connection = useRead("GET /nifi-api/flow/connections/{id}/status", { id }, { refresh: 1, enabled: enabled && !isGroup });
  const { error, isFetchedAfterMount } = isGroup ? group : connection;
  const status = isGroup ? group.data?.processGroupStatus : connection.data?.connectionStatus;
  return { error, queued: (isFetchedAfterMount && status?.aggregateSnapshot) || undefined };
}

/** Empties a connection, or all in a group and the groups inside it. */
export function EmptyQueuesDialog({ name, onClose, ...subject }: Ref & { name: string } & Closable): ReactNode {
  const [request, setRequest] = useState<DropRequest>();
  const stopped = useRef(false);
  const emptying = useAction(() => drop(subject, () => stopped.current, setRequest));
  const { queued, error } = useQueued(subject, !request);
  const isGroup = subject.kind === "group";
  const frame = { title: isGroup ? "Empty all queues" : "Empty queue", subtitle: name, size: "small" } as const;

  if (!request) {
    const submit = { label: frame.title, danger: true, busy: emptying.busy, run: () => emptying.run() };
    return (
      <Dialog {...frame} error={emptying.error ?? error} submit={submit} onClose={() => onClose()}>
        <Text size="sm">
          This drops <b>{queued ? amount(queued.flowFilesQueued, queued.bytesQueued) : "all that waits"}</b>
          {isGroup && " from the connections of this group and of the groups inside it"}.
        </Text>
        <Text size="sm" c="dimmed">
          Undo does not bring them back, but they can be replayed from provenance while the archive has their content.
        </Text>
      </Dialog>
    );
  }

  const stop = () => {
    stopped.current = true;
  };
  const button = (
    <Button variant="default" ml="auto" autoFocus onClick={emptying.busy ? stop : () => onClose()}>
      {emptying.busy ? "Stop" : "Done"}
    </Button>
  );
  return (
    <Dialog {...frame} error={emptying.error} footer={button} onClose={() => onClose()}>
      {emptying.busy && <Progress aria-label="Progress" value={request.percentCompleted} />}
      <Text size="sm" role="status">
        Dropped {amount(request.droppedCount, request.droppedSize)}
        {emptying.busy ? " so far." : "."}
      </Text>
      {!emptying.busy && request.currentCount > 0 && (
        <Text size="sm" c="dimmed">
          Still queued: {amount(request.currentCount, request.currentSize)}.{" "}
          {!stopped.current &&
            "What arrived meanwhile stays. So does what a processor is working on or holds in a bin, until that is stopped."}
        </Text>
      )}
      {!isGroup && request.droppedCount > 0 && (
        <Anchor size="sm" href={links.provenance({ componentId: subject.id })} onClick={() => onClose()}>
          Find them in provenance
        </Anchor>
      )}
    </Dialog>
  );
}
