import { Alert, Anchor, Radio, Text } from "@mantine/core";
import { IconInfoCircle } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { call, revision } from "../api/client";
import { useRead } from "../api/reads";
import type { Drawing, LinkEnd, Position, ProcessGroup, ProcessorEntity, Shape } from "../api/schema";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { links } from "../ui/location";
import { Opening } from "../ui/Opening";
import { useAction } from "../ui/useAction";
import { Field } from "./Field";
import { explained, type Form } from "./form";
import { type ConnectionFields, connectionFields, connectionLabels, connectionRequest, QueueSettings } from "./QueueSettings";
import { noRelationship, Relationships } from "./Relationships";
import { likelyWays, nameOfShape, waysOut } from "./routes";
import classes from "./settings.module.css";

interface Props extends Closable<string> {
  groupId: string;
  from: string;
  to: string;
  bends?: Position[];
}

export function NewConnectionDialog(props: Props): ReactNode {
  const drawing = useRead("GET /runnel-api/process-groups/{id}/drawing", { id: props.groupId });
  const group = useRead("GET /nifi-api/process-groups/{id}", { id: props.groupId });
  const fromProcessor = drawing.data?.shapes.some(({ id, kind }) => id === props.from && kind === "processor") ?? false;
  const processor = useRead("GET /nifi-api/processors/{id}", { id: props.from }, { enabled: fromProcessor });
  // Enter may come at once, so the first guess must not rest on an earlier read.
  const current = !fromProcessor || (processor.data && processor.isFetchedAfterMount);
  const [opened, setOpened] = useState(false);
  if (!drawing.data || !group.data || !(current || opened)) {
    return <Opening error={drawing.error ?? group.error ?? processor.error} onClose={props.onClose} />;
  }
  if (!opened) setOpened(true);
  return <Connect {...props} drawing={drawing.data} group={group.data.component} processor={processor.data} />;
}

const hasPorts = (shape: Shape | undefined): shape is Shape => shape?.kind === "group" || shape?.kind === "remote group";

/** The first port that nothing uses yet, or else the first. */
function likelyPort(ports: LinkEnd[] = [], used: Set<string>): string {
  return (ports.find((port) => !used.has(port.id)) ?? ports[0])?.id ?? "";
}

function Connect(props: Props & { drawing: Drawing; group?: ProcessGroup; processor?: ProcessorEntity }): ReactNode {
  const { groupId, drawing, group, processor, bends, onClose } = props;
  const [from, to] = [props.from, props.to].map((id) => drawing.shapes.find((shape) => shape.id === id));
  const used = new Set(drawing.links.flatMap((link) => [link.source.id, link.destination.id]));
  const ways = waysOut(processor, drawing);
  const [likely] = useState(() => likelyWays(ways, props.from === props.to));
  const [outlet, setOutlet] = useState<string>();
  const [changes, setChanges] = useState<Partial<ConnectionFields>>({});
  const source = hasPorts(from) ? (outlet ?? likelyPort(from.outputs, used)) : props.from;
  const component = {
    selectedRelationships: likely,
    destination: { id: hasPorts(to) ? likelyPort(to.inputs, used) : props.to },
    backPressureObjectThreshold: group?.defaultBackPressureObjectThreshold,
    backPressureDataSizeThreshold: group?.defaultBackPressureDataSizeThreshold,
    flowFileExpiration: group?.defaultFlowFileExpiration,
  };
  const values = { ...connectionFields({ component }), ...changes };
  const { destination, selectedRelationships } = values;

  const connect = useAction(async () => {
    const settings = connectionRequest({ ...changes, destination, selectedRelationships });
    const made = await call("POST /runnel-api/process-groups/{id}/connections", {
      id: groupId,
      body: { revision: revision(), component: { ...settings, source: { id: source }, bends } },
    });
    onClose(made.id);
  });
  const { error, refused } = explained(connect.error, connectionLabels);
  const form: Form<ConnectionFields> = {
    values,
    labels: connectionLabels,
    refused,
    set: (field, value) => setChanges((now) => ({ ...now, [field]: value })),
  };
  const lacksWay = processor !== undefined && selectedRelationships.length === 0;
  return (
    <Dialog
      title="Create connection"
      subtitle={<span className="user-text">{`${nameOfShape(from)} → ${nameOfShape(to)}`}</span>}
      dirty={Object.keys(changes).some((field) => field !== "selectedRelationships" && field !== "destination")}
      error={error}
      submit={{ label: "Connect", run: connect.run, busy: connect.busy, disabled: lacksWay || !source || !destination }}
      footer={
        <Text size="xs" c="dimmed">
          {lacksWay && noRelationship}
        </Text>
      }
      onClose={onClose}
    >
      {processor && <Relationships form={form} ways={ways} />}
      {hasPorts(from) && <Ports group={from} side="output" used={used} value={source} onChange={setOutlet} onLeave={onClose} />}
      {hasPorts(to) && (
        <Ports
          group={to}
          side="input"
          used={used}
          value={destination}
          onChange={(id) => form.set("destination", id)}
          onLeave={onClose}
        />
      )}
      <Field form={form} field="name" placeholder="Optional" data-autofocus />
      <details className={classes.more}>
        <summary>Queue settings</summary>
        <QueueSettings form={form} />
      </details>
    </Dialog>
  );
}

interface PortsProps {
  group: Shape;
  side: "input" | "output";
  used: Set<string>;
  value: string;
  onChange: (id: string) => void;
  onLeave: () => void;
}

function Ports({ group, side, used, value, onChange, onLeave }: PortsProps): ReactNode {
  const ports = (side === "input" ? group.inputs : group.outputs) ?? [];
  if (ports.length === 0) {
    return (
      <Alert color="yellow" p="sm" flex="none" icon={<IconInfoCircle size={18} />} classNames={{ message: "user-text" }}>
        {nameOfShape(group)} has no {side} port, which data needs to {side === "input" ? "enter" : "leave"} it.{" "}
        {group.kind === "group" && (
          <Anchor inherit underline="always" href={links.group(group.id)} onClick={() => onLeave()}>
            Open the group to add one.
          </Anchor>
        )}
      </Alert>
    );
  }
  return (
    <Radio.Group label={side === "input" ? "To input port" : "From output port"} value={value} onChange={onChange}>
      <div className={classes.options}>
        {ports.map((port) => (
          <Radio
            key={port.id}
            value={port.id}
            data-autofocus={port.id === value || undefined}
            label={
              <>
                <b>{port.port}</b> <span className={classes.mark}>{used.has(port.id) && "Connected"}</span>
              </>
            }
          />
        ))}
      </div>
    </Radio.Group>
  );
}
