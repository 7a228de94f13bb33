import { SegmentedControl, Text } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";
import type { ProvenanceEvent } from "../api/schema";
import { ContentDiff } from "../content/ContentDiff";
import { ContentViewer } from "../content/ContentViewer";
import type { ContentSource } from "../content/source";
import { Empty } from "../ui/Empty";

type Side = "input" | "output";

/** Gives nothing once the archive has given the content up. */
function sourceOf(event: ProvenanceEvent, side: Side): ContentSource | undefined {
  if (!event[`${side}ContentAvailable`]) return undefined;
  const attribute = (wanted: string) =>
    event.attributes?.find(({ name }) => name === wanted)?.[side === "input" ? "previousValue" : "value"];
  return {
    event: { id: event.id, side },
    size: event[`${side}ContentClaimFileSizeBytes`] ?? 0,
    filename: attribute("filename"),
    mimeType: attribute("mime.type"),
  };
}

export function EventContent({ event }: { event: ProvenanceEvent }): ReactNode {
  const sources = useMemo(() => ({ input: sourceOf(event, "input"), output: sourceOf(event, "output") }), [event]);
  const { input, output } = sources;
  const changed = Boolean(event.sourceConnectionIdentifier) && !event.contentEqual;
  const [view, setView] = useState<Side | "difference">(changed && input && output ? "difference" : "output");
  const source = view === "difference" ? undefined : sources[view];
  return (
    <>
      {changed ? (
        <SegmentedControl
          size="xs"
          aria-label="Side"
          flex="none"
          mr="auto"
          value={view}
          onChange={setView}
          data={[
            { value: "input", label: "Input" },
            { value: "output", label: "Output" },
            { value: "difference", label: "Difference" },
          ]}
        />
      ) : (
        <Text size="xs" c="dimmed">
          {event.contentEqual ? "This event left the content as it was." : "This event has output only."}
        </Text>
      )}
      {source ? (
        <ContentViewer key={view} source={source} label={view === "input" ? "Input content" : "Output content"} />
      ) : view === "difference" && input && output ? (
        <ContentDiff before={input} after={output} />
      ) : (
        <Empty>The archive no longer has this content.</Empty>
      )}
    </>
  );
}
