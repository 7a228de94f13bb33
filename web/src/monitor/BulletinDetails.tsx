import { Button, Group } from "@mantine/core";
import type { ReactNode } from "react";
import type { BulletinRecord } from "../api/schema";
import { SidePanel } from "../ui/Beside";
import { CopyButton } from "../ui/CopyButton";
import { Facts } from "../ui/Facts";
import { formatCount, formatTime, plural } from "../ui/format";
import { links, setQuery } from "../ui/location";
import { levelOf, Mark } from "../ui/marks";
import classes from "./monitor.module.css";

/** What the routes take for the source of the node's own bulletins. */
export function sourceIdOf(bulletin: BulletinRecord): string {
  return bulletin.sourceId ?? "node";
}

export function sourceNameOf({ sourceId, sourcePath, sourceName }: BulletinRecord): string {
  return sourceId ? sourcePath || sourceName || sourceId : "This node";
}

export function BulletinDetails({ bulletin, onClose }: { bulletin: BulletinRecord; onClose: () => void }): ReactNode {
  const { message, stack, sourceId, flowFile, repeats, skipped } = bulletin;
  return (
    <SidePanel label="Bulletin" title={sourceNameOf(bulletin)} subtitle={formatTime(bulletin.time, true)} onClose={onClose}>
      <div className={`user-text ${classes.message}`}>{message}</div>
      <Facts
        facts={{
          Level: <Mark look={levelOf(bulletin.level)} />,
          Category: bulletin.category,
          Repeats: repeats && `${formatCount(repeats + 1)} times within 10 seconds`,
          "Left out": skipped && `${plural(skipped, "other message")} within 10 seconds`,
          Filename: bulletin.filename,
          FlowFile: flowFile,
        }}
      />
      <Group gap="xs">
        {sourceId && (
          <Button component="a" href={links.component(sourceId)} variant="default" size="xs">
            Go to {bulletin.sourceKind ?? "source"}
          </Button>
        )}
        {flowFile && (
          <Button component="a" href={links.lineage(flowFile)} variant="default" size="xs">
            Show lineage
          </Button>
        )}
        <Button variant="default" size="xs" onClick={() => setQuery({ sourceId: sourceIdOf(bulletin) })}>
          Only this source
        </Button>
        <CopyButton label="Copy message" text={stack ? `${message}\n${stack}` : message} />
      </Group>
      {stack && <div className={`user-text ${classes.message}`}>{stack}</div>}
    </SidePanel>
  );
}
