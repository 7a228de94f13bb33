import { Anchor, Badge, Checkbox, Group, Text } from "@mantine/core";
import { IconChevronLeft, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import type { FlowFileExcerpt, Preview } from "../api/schema";
import { ContentDiff } from "../content/ContentDiff";
import { ContentViewer } from "../content/ContentViewer";
import { excerptSource } from "../content/source";
import { Attributes } from "../flowfile/Attributes";
import { attributeRows } from "../flowfile/changes";
import { Empty } from "../ui/Empty";
import { formatBytes, formatCount, plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import classes from "./Preview.module.css";
import { recordsIn } from "./records";

function sameContent(a: FlowFileExcerpt, b: FlowFileExcerpt): boolean {
  return a.size === b.size && a.text === b.text && a.base64 === b.base64;
}

/** If only one part of a FlowFile changed, this is the other, which gives up its room. */
function unchangedPart(input: FlowFileExcerpt, output: FlowFileExcerpt): "attributes" | "content" | undefined {
  const sameAttributes = !attributeRows(output.attributes, input.attributes).some(({ change }) => change);
  if (sameAttributes === sameContent(input, output)) return undefined;
  return sameAttributes ? "attributes" : "content";
}

interface Props {
  preview: Preview;
  /** A change of the content takes the room, even if attributes change too. */
  contentFirst?: boolean;
}

/** The input beside one of the outputs. */
export function Comparison({ preview: { inputs, outputs, relationships, kept }, contentFirst }: Props): ReactNode {
  // The choice holds from run to run, for as long as there is such an output.
  const [chosen, setChosen] = useState({ name: "", at: 0 });
  const [diff, setDiff] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  const used = relationships.filter(({ count }) => count > 0);
  const route =
    used.find(({ name }) => name === chosen.name) ?? used.find(({ name }) => name.toLowerCase() !== "original") ?? used[0];
  const listed = outputs.filter(({ relationship }) => relationship === route?.name);
  const at = route?.name === chosen.name ? Math.min(chosen.at, listed.length - 1) : 0;
  const [input, output] = [inputs[0], listed[at]];
  const before = useMemo(() => input && excerptSource(input), [input]);
  const after = useMemo(() => output && excerptSource(output), [output]);
  const same = input && output && sameContent(input, output);
  const unchanged = input && output && unchangedPart(input, output);
  const tabular = useMemo(() => output && recordsIn(output), [output]);
  const foldable = (contentFirst || tabular) && same === false ? "attributes" : unchanged;
  const folded = unfolded ? undefined : foldable;

  return (
    <>
      <Group gap={6} role="group" aria-label="Relationships" flex="none">
        <Text size="sm" c="dimmed">
          {used.length > 0 ? "Goes to" : "Nothing comes out."}
        </Text>
        {used.map(({ name, count, bytes }) => (
          <button
            key={name}
            type="button"
            className={classes.route}
            aria-pressed={name === route?.name}
            title={`${plural(count, "FlowFile")}, ${formatBytes(bytes)}`}
            onClick={() => setChosen({ name, at: 0 })}
          >
            <span>{name}</span> <b>{formatCount(count)}</b>
          </button>
        ))}
        {kept > 0 && (
          <Text size="sm" c="var(--warning)">
            The input would stay in its queue.
          </Text>
        )}
        {before && after && !same && (
          <Checkbox size="xs" ml="auto" label="Mark the content's differences" checked={diff} onChange={() => setDiff(!diff)} />
        )}
      </Group>
      <div className={classes.sides} data-alone={!input || undefined} data-folded={folded}>
        {input && (
          <div className={classes.heading}>
            <h3>Before</h3>
            <span>{formatBytes(input.size)}</span>
          </div>
        )}
        <div className={classes.heading}>
          <h3>{input ? "After" : "Output"}</h3>
          {output && <span>{formatBytes(output.size)}</span>}
          {same && <span>{output.truncated ? "The content starts the same" : "The content is the same"}</span>}
          {foldable === "attributes" && <span>{unchanged ? "The attributes are the same" : "Attributes change too"}</span>}
          {foldable && (
            <Anchor
              component="button"
              type="button"
              inherit
              aria-label={`${unfolded ? "Hide" : "Show"} the ${foldable}`}
              onClick={() => setUnfolded(!unfolded)}
            >
              {unfolded ? "Hide" : "Show"}
            </Anchor>
          )}
          {output?.penalized && (
            <Badge size="sm" variant="default" tt="none">
              Penalized
            </Badge>
          )}
          {route && route.count > 1 && (
            <Pager at={at} listed={listed.length} count={route.count} onGo={(to) => setChosen({ name: route.name, at: to })} />
          )}
        </div>
        {input && folded !== "attributes" && <Attributes label="Attributes before" attributes={input.attributes} />}
        {output ? (
          folded !== "attributes" && (
            <Attributes label="Attributes after" attributes={output.attributes} before={input?.attributes} />
          )
        ) : (
          <div className={classes.nothing}>
            <Empty>{whyNothing(used.length > 0, kept > 0, input !== undefined)}</Empty>
          </div>
        )}
        {diff && before && after && !same ? (
          <div className={classes.across}>
            <ContentDiff before={before} after={after} />
          </div>
        ) : (
          folded !== "content" && (
            <>
              {before && <ContentViewer label="Content before" source={before} />}
              {after && <ContentViewer label="Content after" source={after} />}
            </>
          )
        )}
      </div>
    </>
  );
}

function whyNothing(sent: boolean, kept: boolean, given: boolean): string {
  if (sent) return "These outputs are too large to be listed.";
  if (kept) return "The processor put the FlowFile back, or is waiting for others to go with it.";
  return given ? "The processor removes this FlowFile." : "This run made no FlowFile.";
}

function Pager({
  at,
  listed,
  count,
  onGo,
}: {
  at: number;
  listed: number;
  count: number;
  onGo: (at: number) => void;
}): ReactNode {
  return (
    <Group gap={2} ml="auto" wrap="nowrap">
      <IconButton size="sm" label="Previous output" icon={IconChevronLeft} onClick={() => onGo((at + listed - 1) % listed)} />
      <span role="status">
        {at + 1} of {listed < count ? `the first ${listed}` : listed}
      </span>
      <IconButton size="sm" label="Next output" icon={IconChevronRight} onClick={() => onGo((at + 1) % listed)} />
    </Group>
  );
}
