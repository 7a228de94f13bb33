import { Anchor, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { ContentViewer } from "../content/ContentViewer";
import type { ContentSource } from "../content/source";
import { SidePanel } from "../ui/Beside";
import { formatBytes } from "../ui/format";
import { links } from "../ui/location";
import { Attributes } from "./Attributes";
import classes from "./FlowFilePanel.module.css";

interface LinkProps {
  uuid: string;
  /** Lets a dialog close when a link leads away from it. */
  onLeave?: () => void;
}

export function FlowFileLinks({ uuid, onLeave }: LinkProps): ReactNode {
  return (
    <Group gap="sm" component="span">
      <Anchor inherit href={links.provenance({ flowFileUuid: uuid })} onClick={onLeave}>
        Provenance
      </Anchor>
      <Anchor inherit href={links.lineage(uuid)} onClick={onLeave}>
        Lineage
      </Anchor>
    </Group>
  );
}

interface Props extends Pick<LinkProps, "onLeave"> {
  attributes: Record<string, string>;
  source: ContentSource;
  /** Short phrases that follow its size. */
  facts: string[];
}

/** One FlowFile beside a list, with its attributes and its content both in sight. */
export function FlowFilePanel({ attributes, source, facts, onLeave }: Props): ReactNode {
  return (
    <SidePanel
      label="FlowFile"
      title={
        <Text span inherit lineClamp={1}>
          {source.filename?.trim().slice(0, 300) || "No name"}
        </Text>
      }
      subtitle={
        <Group gap="2px 12px">
          <span>{[formatBytes(source.size), ...facts].join(" · ")}</span>
          <FlowFileLinks uuid={attributes.uuid ?? ""} onLeave={onLeave} />
        </Group>
      }
    >
      <div className={classes.attributes}>
        <Attributes attributes={attributes} />
      </div>
      <ContentViewer source={source} />
    </SidePanel>
  );
}
