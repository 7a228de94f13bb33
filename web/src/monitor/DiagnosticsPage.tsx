import { Button, Text, Title } from "@mantine/core";
import { IconChartLine } from "@tabler/icons-react";
import { type ReactNode, useId, useState } from "react";
import { useRead } from "../api/reads";
import type { NodeDiagnostics, VolumeUsage } from "../api/schema";
import { open } from "../dialogs";
import { Facts } from "../ui/Facts";
import { Failure } from "../ui/Failure";
import { formatBytes, formatCount, formatDuration, formatTime, plural } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Meter } from "./indicators";
import classes from "./monitor.module.css";

const refreshSeconds = 3;

const folderNames: Record<string, string> = {
  content: "Content and its archive",
  journal: "Journal and provenance",
  queues: "Long queues",
  monitor: "Statistics and bulletins",
  assets: "Assets",
};

function percent(part: number, whole: number): number {
  return whole > 0 ? Math.min(100, (100 * part) / whole) : 0;
}

export function DiagnosticsPage(): ReactNode {
  const read = useRead("GET /runnel-api/diagnostics", {}, { refresh: refreshSeconds });
  return (
    <Page
      title="System diagnostics"
      subtitle="The process, and the disks that it writes to."
      actions={
        <Button
          variant="default"
          leftSection={<IconChartLine size={16} />}
          onClick={() => open.statusHistory({ name: "This node" })}
        >
          Status history
        </Button>
      }
    >
      <Loaded read={read}>
        {(node) => (
          <>
            <Failure error={node.diskFull && "The disk is full. Sources are paused, and go on once there is room."} />
            <div className={classes.cards}>
              <Memory node={node} />
              <Processor node={node} />
              <About node={node} />
              <Repositories folders={node.folders} />
              {node.volumes.map((volume, index) => (
                <Volume key={volume.path} title={index === 0 ? "Data volume" : `Content volume ${index}`} volume={volume} />
              ))}
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

interface CardProps {
  title: string;
  headline: string;
  note: string;
  wide?: boolean;
  children: ReactNode;
}

function Card({ title, headline, note, wide, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className={classes.card} data-wide={wide} aria-labelledby={id}>
      <Title id={id} order={2} fz="sm" c="dimmed">
        {title}
      </Title>
      <Text size="sm" c="dimmed">
        <span className={classes.headline}>{headline}</span> {note}
      </Text>
      {children}
    </section>
  );
}

function Memory({ node }: { node: NodeDiagnostics }): ReactNode {
  const used = node.resident || node.heapHeld + node.runtimeUsed;
  return (
    <Card
      title="Memory"
      headline={formatBytes(used)}
      note={`${node.resident ? "resident" : "held"}, of ${formatBytes(node.memoryLimit)}`}
    >
      <Meter percent={percent(used, node.memoryLimit)} />
      <Facts
        facts={{
          "Heap in use": `${formatBytes(node.heapUsed)}, with garbage`,
          "Heap held": formatBytes(node.heapHeld),
          "Stacks and runtime": formatBytes(node.runtimeUsed),
          "Garbage collections": formatCount(node.collections),
          "Paused for them": formatDuration(node.pauseMillis),
        }}
      />
    </Card>
  );
}

/** The share of all cores since the reading before, or at first since the start. */
function useCpuPercent(node: NodeDiagnostics): number {
  const start = { cpuSeconds: 0, uptimeMillis: 0 };
  const [[before, now], setReadings] = useState<[typeof start, NodeDiagnostics]>([start, node]);
  if (node !== now) setReadings([node.started === now.started ? now : start, node]);
  return percent(now.cpuSeconds - before.cpuSeconds, (now.cores * (now.uptimeMillis - before.uptimeMillis)) / 1000);
}

function Processor({ node }: { node: NodeDiagnostics }): ReactNode {
  const busy = useCpuPercent(node);
  return (
    <Card title="CPU" headline={`${busy.toFixed(busy < 10 ? 1 : 0)}%`} note={`of ${plural(node.cores, "core")}`}>
      <Meter percent={busy} />
      <Facts
        facts={{
          "CPU time": formatDuration(node.cpuSeconds * 1000),
          "Machine's load": `${node.loadAverage.toFixed(2)} over a minute`,
          Goroutines: formatCount(node.goroutines),
          Threads: formatCount(node.threads),
          "Open files": `${formatCount(node.openFiles)} of ${formatCount(node.maxOpenFiles)}`,
        }}
      />
    </Card>
  );
}

function About({ node }: { node: NodeDiagnostics }): ReactNode {
  return (
    <Card title="Process" headline={formatDuration(node.uptimeMillis)} note="since it started">
      <Facts
        facts={{
          Started: formatTime(node.started),
          Runnel: node.version,
          "Follows NiFi": node.nifiVersion,
          "Built with": node.goVersion,
          System: node.system,
        }}
      />
    </Card>
  );
}

function Repositories({ folders }: Pick<NodeDiagnostics, "folders">): ReactNode {
  const sum = (sizes: (number | undefined)[]) => sizes.reduce((total: number, size = 0) => total + size, 0);
  const known = Object.entries(folderNames).map(([folder, name]) => [name, formatBytes(folders[folder])]);
  const rest = sum(Object.entries(folders).map(([folder, size]) => (folder in folderNames ? 0 : size)));
  return (
    <Card title="Repositories" wide headline={formatBytes(sum(Object.values(folders)))} note="in the data folder">
      <Facts facts={{ ...Object.fromEntries(known), "Flow, checkpoint and reserve": formatBytes(rest) }} />
    </Card>
  );
}

function Volume({ title, volume: { path, own, free, total } }: { title: string; volume: VolumeUsage }): ReactNode {
  const used = percent(total - free, total);
  return (
    <Card title={title} wide headline={formatBytes(free)} note={`free, of ${formatBytes(total)}`}>
      <Meter percent={used} own={Math.min(used, percent(own, total))} />
      <Facts
        facts={{
          Folder: path,
          "Used in all": `${formatBytes(total - free)} (${used.toFixed(0)}%)`,
          "By this folder": formatBytes(own),
          "By other files": formatBytes(Math.max(0, total - free - own)),
        }}
      />
    </Card>
  );
}
