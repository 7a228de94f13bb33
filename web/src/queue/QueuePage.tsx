import { Anchor, Button, Group } from "@mantine/core";
import { IconEye, IconSettings, IconTrash } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { Refusal } from "../api/client";
import { useRead } from "../api/reads";
import type { Connectable, Connection } from "../api/schema";
import { open } from "../dialogs";
import { useWatch } from "../live/stream";
import { Empty } from "../ui/Empty";
import { Failure } from "../ui/Failure";
import { Loaded } from "../ui/Loaded";
import { links } from "../ui/location";
import { Page } from "../ui/Page";
import { Fullness } from "./Fullness";
import { Listing } from "./Listing";

/** What waits in a connection. */
export function QueuePage({ connectionId }: { connectionId: string }): ReactNode {
  const read = useRead("GET /nifi-api/connections/{id}", { id: connectionId });
  const gone = read.error instanceof Refusal && read.error.status === 404;
  const connection = read.data?.component;
  if (connection && !gone) return <Queue id={connectionId} connection={connection} error={read.error} />;
  return (
    <Page title="Queue">
      {gone ? (
        <Empty>
          There is no such connection. It may have been deleted.{" "}
          <Anchor inherit underline="always" href={links.group()}>
            Go to the canvas
          </Anchor>
        </Empty>
      ) : (
        <Loaded read={read}>{() => <Empty>You may not read this connection.</Empty>}</Loaded>
      )}
    </Page>
  );
}

function Queue({ id, connection, error }: { id: string; connection: Connection; error: unknown }): ReactNode {
  useWatch(connection.parentGroupId ?? "root");
  const [emptyings, setEmptyings] = useState(0);
  const name = connection.name || connection.selectedRelationships?.join(", ") || `To ${nameOf(connection.destination)}`;
  const empty = () => open.emptyQueues({ kind: "connection", id, name }).then(() => setEmptyings((count) => count + 1));
  return (
    <Page
      title={name}
      subtitle={
        <Group gap={6} className="user-text">
          <span>Queue from</span>
          <End end={connection.source} />
          <span>to</span>
          <End end={connection.destination} />·
          <Anchor inherit href={links.component(id)}>
            Show on canvas
          </Anchor>
        </Group>
      }
      actions={
        <>
          <Fullness id={id} connection={connection} />
          <Button variant="default" leftSection={<IconEye size={16} />} onClick={() => open.tap({ id, name })}>
            Tap
          </Button>
          <Button variant="default" leftSection={<IconSettings size={16} />} onClick={() => open.connection({ id })}>
            Configure
          </Button>
          <Button variant="default" leftSection={<IconTrash size={16} />} onClick={empty}>
            Empty queue
          </Button>
        </>
      }
    >
      <Failure error={error} />
      <Listing id={id} emptyings={emptyings} />
    </Page>
  );
}

function nameOf(end?: Connectable): string {
  return end?.name || "Funnel";
}

function End({ end }: { end?: Connectable }): ReactNode {
  return (
    <Anchor inherit href={end && links.component(end.id)}>
      {nameOf(end)}
    </Anchor>
  );
}
