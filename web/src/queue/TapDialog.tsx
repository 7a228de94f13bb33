import { Badge, Button, Group, Input, NativeSelect, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconClearAll, IconPlayerPause, IconPlayerPlay } from "@tabler/icons-react";
import { type ReactNode, useId, useMemo, useState } from "react";
import { Refusal } from "../api/client";
import { useRead } from "../api/reads";
import { excerptSource } from "../content/source";
import { ExpressionInput } from "../expression/ExpressionInput";
import { FlowFilePanel } from "../flowfile/FlowFilePanel";
import { Beside, RowButton } from "../ui/Beside";
import { type Column, DataTable } from "../ui/DataTable";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { Failure } from "../ui/Failure";
import { formatBytes, formatCount, formatTime } from "../ui/format";
import { reasonOf } from "../ui/notify";
import { mostSamples, type Sample, type Tap, useTap } from "./useTap";

const rates = [
  { value: "0.1", label: "1 in 10 seconds" },
  ...[1, 5, 20, 100].map((rate) => ({ value: String(rate), label: `${rate} a second` })),
];

const states = { opening: "Connecting", open: "Live", retrying: "Reconnecting", refused: "Ended" };

function clockOf({ time }: Sample): string {
  return formatTime(time, true).slice(11);
}

function columnsOf(select: (sample: Sample) => void): Column<Sample>[] {
  return [
    { title: "Time", width: 124, cell: (sample) => <RowButton onClick={() => select(sample)}>{clockOf(sample)}</RowButton> },
    { title: "Filename", width: 190, cell: ({ attributes }) => attributes.filename?.slice(0, 300) },
    { title: "Size", width: 84, numeric: true, cell: ({ size }) => formatBytes(size) },
    {
      title: "Content",
      cell: ({ text, base64, size }) => (
        <Text span size="xs" ff={text ? "monospace" : undefined} c={text ? undefined : "dimmed"}>
          {text?.slice(0, 200) || (size === 0 ? "Empty" : base64 ? "Binary" : "No longer in the archive")}
        </Text>
      ),
    },
  ];
}

function countsOf({ counts: { sampled, passedOver, unmatched, failed }, filter }: Tap): string {
  const parts = [`${formatCount(sampled)} sampled`, `${formatCount(passedOver)} passed over`];
  if (filter) parts.push(`${formatCount(unmatched)} did not match`);
  if (failed > 0) parts.push(`${formatCount(failed)} failed in the filter`);
  if (sampled > mostSamples) parts.push(`The newest ${mostSamples} are listed`);
  return parts.join(" · ");
}

/** Shows samples of what enters a connection, as it does. */
export function TapDialog({ id, name, onClose }: { id: string; name: string } & Closable): ReactNode {
  const connection = useRead("GET /nifi-api/connections/{id}", { id });
  const [typed, setTyped] = useState("");
  const [filter] = useDebouncedValue(typed.trim(), 600);
  const [rate, setRate] = useState("5");
  const [paused, setPaused] = useState(false);
  const tap = useTap(id, { rate: Number(rate), filter, paused });

  // The first sample is selected, and stays so when it leaves the list.
  const [chosen, setChosen] = useState<{ sample: Sample; filter: string }>();
  const selected = chosen?.filter === tap.filter ? chosen.sample : undefined;
  const oldest = tap.samples.at(-1);
  if (!selected && oldest) setChosen({ sample: oldest, filter: tap.filter });
  const source = useMemo(() => selected && excerptSource(selected, selected.handle), [selected]);
  const columns = useMemo(() => columnsOf((sample) => setChosen({ sample, filter: tap.filter })), [tap.filter]);
  const [clearings, setClearings] = useState(0);
  const clear = () => {
    tap.clear();
    setChosen(undefined);
    setClearings(clearings + 1);
  };

  const badFilter = tap.state === "refused" && tap.reason instanceof Refusal && tap.reason.status === 400;
  const problem = badFilter ? reasonOf(tap.reason) : tap.counts.lastFailure && `The filter failed: ${tap.counts.lastFailure}`;
  const problemId = useId();
  const Toggle = paused ? IconPlayerPlay : IconPlayerPause;
  const footer = (
    <>
      <Badge role="status" tt="none" variant="dot" color={tap.state === "open" && !paused ? "var(--good)" : "var(--line-strong)"}>
        {paused ? "Paused" : badFilter ? "Waiting for a valid filter" : states[tap.state]}
      </Badge>
      <Text size="xs" c="dimmed" style={{ fontVariantNumeric: "tabular-nums" }}>
        {countsOf(tap)}
      </Text>
    </>
  );
  return (
    <Dialog title="Tap" subtitle={name} size="full" tall footer={footer} onClose={() => onClose()}>
      <Group gap="xs" wrap="nowrap" align="flex-start">
        <div style={{ flex: 1, minWidth: 0 }}>
          <ExpressionInput
            label="Filter"
            placeholder="Filter, such as ${filename:endsWith('.json')}"
            scope="attributes"
            condition
            groupId={connection.data?.component?.parentGroupId ?? "root"}
            value={typed}
            onChange={setTyped}
            invalid={badFilter}
            describedBy={problem ? problemId : undefined}
          />
          {problem && (
            <Input.Error id={problemId} role="alert" mt={4} className="user-text">
              {problem}
            </Input.Error>
          )}
        </div>
        <NativeSelect aria-label="Samples at most" data={rates} value={rate} onChange={(event) => setRate(event.target.value)} />
        <Button variant="default" w={112} data-autofocus leftSection={<Toggle size={16} />} onClick={() => setPaused(!paused)}>
          {paused ? "Resume" : "Pause"}
        </Button>
        <Button variant="default" leftSection={<IconClearAll size={16} />} onClick={clear}>
          Clear
        </Button>
      </Group>
      {!badFilter && !paused && (tap.state === "retrying" || tap.state === "refused") && (
        <Failure title={tap.state === "retrying" ? "The tap was interrupted" : "The tap has ended"} error={tap.reason} />
      )}
      <Beside>
        <DataTable
          label="Samples"
          rows={tap.samples}
          columns={columns}
          rowKey={(sample) => sample.number}
          steady={`${clearings} ${paused} ${tap.filter}`}
          selected={(sample) => sample === selected}
          onRowClick={(sample) => setChosen({ sample, filter: tap.filter })}
          empty={
            paused
              ? "The tap is paused."
              : `Waiting for a FlowFile ${tap.filter && "that matches "}to enter the connection. The flow is not slowed.`
          }
        />
        {selected && source && (
          <FlowFilePanel
            attributes={selected.attributes}
            source={source}
            facts={[`Entered at ${clockOf(selected)}`, ...(selected.penalized ? ["Penalized"] : [])]}
            onLeave={() => onClose()}
          />
        )}
      </Beside>
    </Dialog>
  );
}
