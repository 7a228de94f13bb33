import { Alert, Anchor, Button, Group, Tabs, Text } from "@mantine/core";
import { IconRepeat } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { call } from "../api/client";
import { useRead } from "../api/reads";
import type { ProvenanceEvent } from "../api/schema";
import { Attributes } from "../flowfile/Attributes";
import { SidePanel } from "../ui/Beside";
import { Empty } from "../ui/Empty";
import { Facts } from "../ui/Facts";
import { Failure } from "../ui/Failure";
import { formatBytes, formatCount, formatDuration, formatTime } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { links } from "../ui/location";
import { useAction } from "../ui/useAction";
import { EventContent } from "./EventContent";
import { EventIcon } from "./EventType";
import classes from "./provenance.module.css";

interface Props {
  id: string;
  /** The buttons that the page adds. */
  actions: (event: ProvenanceEvent) => ReactNode;
  onReplayed?: () => void;
  onClose: () => void;
}

/** All that is known of an event. The open tab stays as other events are selected. */
export function EventPanel({ id, actions, onReplayed, onClose }: Props): ReactNode {
  const read = useRead("GET /nifi-api/provenance-events/{id}", { id });
  const [tab, setTab] = useState<string | null>("details");
  const event = read.data?.provenanceEvent;
  return (
    <SidePanel
      label="Event"
      title={
        <Group component="span" gap={6}>
          {event && <EventIcon type={event.eventType} />}
          {event?.eventType ?? "Event"}
        </Group>
      }
      subtitle={event && `${event.componentName} · ${formatTime(event.eventTimestamp, true)}`}
      onClose={onClose}
    >
      <Loaded read={read}>
        {({ provenanceEvent: event }) => (
          <>
            <Actions key={id} event={event} onReplayed={onReplayed}>
              {actions(event)}
            </Actions>
            <Tabs value={tab} onChange={setTab} keepMounted={false} classNames={{ root: classes.tabs, panel: classes.tab }}>
              <Tabs.List>
                <Tabs.Tab value="details">Details</Tabs.Tab>
                <Tabs.Tab value="attributes">Attributes</Tabs.Tab>
                <Tabs.Tab value="content">Content</Tabs.Tab>
              </Tabs.List>
              <Tabs.Panel value="details">
                <Details key={id} event={event} />
              </Tabs.Panel>
              <Tabs.Panel value="attributes">{event.attributes ? <EventAttributes event={event} /> : forbidden}</Tabs.Panel>
              <Tabs.Panel value="content">{event.attributes ? <EventContent key={id} event={event} /> : forbidden}</Tabs.Panel>
            </Tabs>
          </>
        )}
      </Loaded>
    </SidePanel>
  );
}

const forbidden = <Empty>You have no right to read this component's data.</Empty>;

function Actions({
  event,
  onReplayed,
  children,
}: Pick<Props, "onReplayed"> & { event: ProvenanceEvent; children: ReactNode }): ReactNode {
  const [replayed, setReplayed] = useState<ProvenanceEvent>();
  const replay = useAction(async () => {
    setReplayed(undefined);
    setReplayed((await call("POST /nifi-api/provenance-events/replays", { body: { eventId: event.eventId } })).provenanceEvent);
    onReplayed?.();
  });
  const copy = replayed?.childUuids?.[0];
  return (
    <>
      <Group gap="xs">
        <Button
          size="xs"
          leftSection={<IconRepeat size={14} />}
          disabled={!event.replayAvailable}
          loading={replay.busy}
          onClick={() => replay.run()}
        >
          Replay
        </Button>
        {children}
        {event.groupId && (
          <Button component="a" variant="default" size="xs" href={links.component(event.componentId)}>
            Go to component
          </Button>
        )}
      </Group>
      {event.replayExplanation && (
        <Text size="xs" c="dimmed">
          Cannot be replayed: {event.replayExplanation}.
        </Text>
      )}
      <Failure error={replay.error} />
      {copy && (
        <Alert role="status" p="xs" flex="none">
          Replayed: a copy was queued for {event.componentName}.{" "}
          <Anchor inherit underline="always" href={links.lineage(copy)}>
            Follow the copy
          </Anchor>
        </Alert>
      )}
    </>
  );
}

function attributesOf({ attributes = [] }: ProvenanceEvent, side: "value" | "previousValue"): Record<string, string> {
  return Object.fromEntries(attributes.flatMap((each) => (each[side] === undefined ? [] : [[each.name, each[side]]])));
}

function EventAttributes({ event }: { event: ProvenanceEvent }): ReactNode {
  const before = attributesOf(event, "previousValue");
  // A FlowFile that has just been made has nothing to differ from.
  return <Attributes attributes={attributesOf(event, "value")} before={Object.keys(before).length > 0 ? before : undefined} />;
}

function Details({ event }: { event: ProvenanceEvent }): ReactNode {
  const { parentUuids = [], childUuids = [], sourceConnectionIdentifier: connection } = event;
  return (
    <Facts
      facts={{
        Filename: event.attributes?.find(({ name }) => name === "filename")?.value,
        "FlowFile UUID": <Id id={event.flowFileUuid} to={links.provenance({ flowFileUuid: event.flowFileUuid })} />,
        Size: `${formatBytes(event.fileSizeBytes)}${event.fileSizeBytes < 1000 ? "" : ` (${formatCount(event.fileSizeBytes)} bytes)`}`,
        Relationship: event.relationship,
        "Transit URI": event.transitUri,
        Details: event.details,
        "Source system ID": event.sourceSystemFlowFileId,
        "Lineage duration": event.lineageDuration !== undefined && formatDuration(event.lineageDuration),
        Component: `${event.componentName}${event.groupId ? "" : " (deleted)"}`,
        "Component type": event.componentType,
        "Component ID": <Id id={event.componentId} to={links.provenance({ componentId: event.componentId })} />,
        "From connection": connection && <Id id={connection} to={links.component(connection)} />,
        "Event ID": event.id,
        [`Parents (${formatCount(parentUuids.length)})`]: parentUuids.length > 0 && <Relatives uuids={parentUuids} />,
        [`Children (${formatCount(childUuids.length)})`]: childUuids.length > 0 && <Relatives uuids={childUuids} />,
      }}
    />
  );
}

function Id({ id, to }: { id: string; to: string }): ReactNode {
  return (
    <Anchor href={to} ff="monospace" fz="xs" lh="1.7" display="block" w="fit-content">
      {id}
    </Anchor>
  );
}

function Relatives({ uuids }: { uuids: string[] }): ReactNode {
  const [shown, setShown] = useState(10);
  return (
    <>
      {uuids.slice(0, shown).map((uuid) => (
        <Id key={uuid} id={uuid} to={links.lineage(uuid)} />
      ))}
      {uuids.length > shown && (
        <Button variant="default" size="compact-xs" mt={4} onClick={() => setShown(shown + 500)}>
          Show more
        </Button>
      )}
    </>
  );
}
