import { Button, Checkbox, Group, SegmentedControl, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { type ReactNode, useId, useState } from "react";
import type { Ref } from "../api/kinds";
import { useRead } from "../api/reads";
import type { StatusDescriptor, StatusHistory, StatusSnapshot } from "../api/schema";
import { type Column, DataTable } from "../ui/DataTable";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { Empty } from "../ui/Empty";
import { formatTime } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Chart } from "./Chart";
import classes from "./history.module.css";
import { formatterOf, type Span, spanOf } from "./series";

const refreshSeconds = 20;
const ranges = [1, 6, 24].map((hours) => ({ value: hours, label: `${hours} h` }));

const subjects = {
  processor: { route: "GET /nifi-api/flow/processors/{id}/status/history", usual: ["inputCount", "outputCount", "taskMillis"] },
  connection: {
    route: "GET /nifi-api/flow/connections/{id}/status/history",
    usual: ["queuedCount", "inputCount", "outputCount"],
  },
  group: {
    route: "GET /nifi-api/flow/process-groups/{id}/status/history",
    usual: ["queuedCount", "bytesTransferred", "taskMillis"],
  },
  node: {
    route: "GET /nifi-api/controller/status/history",
    usual: ["usedHeap", "processorLoadAverage", "contentRepositoryFreeSpace"],
  },
} as const;

type Subject = keyof typeof subjects;

export function StatusHistoryDialog({ of, name, onClose }: { of?: Ref; name: string } & Closable): ReactNode {
  const kind = of?.kind ?? "node";
  return (
    <Dialog
      title="Status history"
      subtitle={
        <Text inherit truncate>
          {name}
        </Text>
      }
      size="full"
      tall
      onClose={onClose}
    >
      {kind in subjects ? (
        <Reader subject={kind as Subject} id={of?.id ?? ""} />
      ) : (
        <Empty>History is kept for processors, connections and groups. Open that of a connection beside it.</Empty>
      )}
    </Dialog>
  );
}

function Reader({ subject, id }: { subject: Subject; id: string }): ReactNode {
  const read = useRead(subjects[subject].route, { id }, { refresh: refreshSeconds });
  return (
    <Loaded read={read}>
      {({ statusHistory }) =>
        statusHistory.aggregateSnapshots.length === 0 ? (
          <Empty>There are no points yet. One is recorded each minute, and kept for 24 hours.</Empty>
        ) : (
          <History subject={subject} history={statusHistory} />
        )
      }
    </Loaded>
  );
}

function History({ subject, history }: { subject: Subject; history: StatusHistory }): ReactNode {
  const { fieldDescriptors: all, aggregateSnapshots: snapshots } = history;
  const [fields, setFields] = useLocalStorage<string[]>({
    key: `runnel.history.${subject}`,
    defaultValue: [...subjects[subject].usual],
    getInitialValueInEffect: false,
  });
  const [hours, setHours] = useState(24);
  const [zoom, setZoom] = useState<Span>();
  const [view, setView] = useState("Charts");
  const syncKey = useId();
  const span = zoom ?? spanOf(snapshots, hours * 3600);
  const chosen = fields.flatMap((field) => all.filter((metric) => metric.field === field));
  const toggle = (field: string) =>
    setFields(fields.includes(field) ? fields.filter((each) => each !== field) : [field, ...fields]);
  return (
    <div className={classes.layout}>
      <fieldset className={classes.metrics} aria-label="Metrics">
        {all.map(({ field, label }) => (
          <Checkbox key={field} size="xs" label={label} checked={fields.includes(field)} onChange={() => toggle(field)} />
        ))}
      </fieldset>
      <div className={classes.main}>
        <Group gap="xs" wrap="nowrap">
          <SegmentedControl
            aria-label="Range"
            size="xs"
            data={ranges}
            value={hours}
            onChange={(value) => {
              setHours(value);
              setZoom(undefined);
            }}
          />
          <Text size="xs" c="dimmed">
            {span.map((time) => formatTime(time * 1000).slice(0, 16)).join(" to ")}
            {!zoom && view === "Charts" && ". Drag across a chart to zoom."}
          </Text>
          {zoom && (
            <Button variant="default" size="compact-xs" onClick={() => setZoom(undefined)}>
              Reset zoom
            </Button>
          )}
          <SegmentedControl aria-label="View" size="xs" ml="auto" data={["Charts", "Table"]} value={view} onChange={setView} />
        </Group>
        {chosen.length === 0 ? (
          <Empty>Choose the metrics to show.</Empty>
        ) : view === "Table" ? (
          <Points metrics={chosen} snapshots={snapshots} span={span} />
        ) : (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <section className={classes.charts} aria-label="Charts" tabIndex={0}>
            {chosen.map((metric) => (
              <Chart key={metric.field} metric={metric} snapshots={snapshots} span={span} syncKey={syncKey} onZoom={setZoom} />
            ))}
          </section>
        )}
      </div>
    </div>
  );
}

function Points({
  metrics,
  snapshots,
  span,
}: {
  metrics: StatusDescriptor[];
  snapshots: StatusSnapshot[];
  span: Span;
}): ReactNode {
  const columns: Column<StatusSnapshot>[] = [
    { title: "Time", width: 170, value: (point) => point.timestamp, cell: (point) => formatTime(point.timestamp) },
    ...metrics.map(({ field, label, formatter }) => ({
      title: label,
      numeric: true,
      width: 50 + 7 * label.length,
      value: (point: StatusSnapshot) => point.statusMetrics[field],
      cell: (point: StatusSnapshot) => formatterOf(formatter)(point.statusMetrics[field] ?? 0),
    })),
  ];
  return (
    <DataTable
      label="Points"
      rows={snapshots.filter(({ timestamp }) => timestamp / 1000 >= span[0] && timestamp / 1000 <= span[1])}
      columns={columns}
      rowKey={(point) => point.timestamp}
      order={{ by: "Time", descending: true }}
      empty="The node was down all this time."
    />
  );
}
