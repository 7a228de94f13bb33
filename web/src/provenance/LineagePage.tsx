import { Anchor, Button, Switch } from "@mantine/core";
import { IconDownload, IconRefresh } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { call } from "../api/client";
import type { ProvenanceEvent } from "../api/schema";
import { Failure } from "../ui/Failure";
import { formatCount } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { links, usePlace } from "../ui/location";
import { Page } from "../ui/Page";
import { Explorer } from "./Explorer";
import { stepsOf } from "./lineage";
import { saveImage } from "./saveImage";

export function LineagePage({ uuid: typed }: { uuid: string }): ReactNode {
  const uuid = typed.toLowerCase();
  // A FlowFile's tree has no siblings. They are in the tree of the parent that was split, or the child that was merged.
  const [roots, setRoots] = useState([uuid]);
  const trees = useQuery({
    queryKey: ["lineage", roots],
    queryFn: ({ signal }) =>
      Promise.all(roots.map((uuid) => call("GET /runnel-api/provenance/lineage/{uuid}", { uuid, signal }))),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  const [downloads, setDownloads] = useState(false);
  const event = usePlace().query.get("event") ?? undefined;
  const all = useMemo(() => trees.data?.flatMap((tree) => tree.events) ?? [], [trees.data]);
  const seen = useMemo(() => all.filter(({ eventType }) => eventType === "DOWNLOAD"), [all]);
  const withDownloads = downloads || seen.length === all.length || seen.some(({ id }) => id === event);
  const steps = useMemo(() => trees.data && stepsOf(trees.data, { downloads: withDownloads }), [trees.data, withDownloads]);
  const drawing = useRef<SVGSVGElement>(null);
  const refresh = () => void trees.refetch();

  const expander = ({ flowFileUuid, parentUuids = [], childUuids = [] }: ProvenanceEvent) => {
    const relatives = Math.max(parentUuids.length, childUuids.length);
    if (relatives < 2 || roots.includes(flowFileUuid)) return null;
    const drawn = new Set(steps?.map((step) => step.uuid));
    return (
      [...parentUuids, ...childUuids].some((each) => !drawn.has(each)) && (
        <Button variant="default" size="xs" onClick={() => setRoots([...roots, flowFileUuid])}>
          Show all {formatCount(relatives)} {parentUuids.length > 1 ? "parents" : "children"}
        </Button>
      )
    );
  };

  return (
    <Page
      title="Lineage"
      subtitle={
        <>
          <Anchor inherit underline="always" href={links.provenance()}>
            Provenance
          </Anchor>{" "}
          of FlowFile {uuid}
        </>
      }
      actions={
        <>
          {seen.length > 0 && (
            <Switch
              label="Show downloads"
              mr="xs"
              checked={withDownloads}
              onChange={({ target }) => setDownloads(target.checked)}
            />
          )}
          {roots.length > 1 && (
            <Button variant="default" onClick={() => setRoots([uuid])}>
              Hide siblings
            </Button>
          )}
          <Button
            variant="default"
            leftSection={<IconDownload size={16} />}
            disabled={!steps}
            onClick={() => drawing.current && saveImage(drawing.current, `lineage-${uuid}.svg`)}
          >
            Download image
          </Button>
          <Button variant="default" leftSection={<IconRefresh size={16} />} loading={trees.isFetching} onClick={refresh}>
            Refresh
          </Button>
        </>
      }
    >
      <Failure
        error={trees.data?.flatMap(({ errors }) => errors ?? []).join("\n")}
        title="Part of the history could not be read"
      />
      <Loaded read={{ data: steps, error: trees.error }}>
        {(steps) => (
          <Explorer
            uuid={uuid}
            steps={steps}
            event={event}
            truncated={trees.data?.some(({ truncated }) => truncated) ?? false}
            drawing={drawing}
            expander={expander}
            onReplayed={refresh}
          />
        )}
      </Loaded>
    </Page>
  );
}
