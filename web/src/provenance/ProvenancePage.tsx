import { ActionIcon, Anchor, Button, Text, Tooltip } from "@mantine/core";
import { IconRefresh, IconRepeat, IconSitemap } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";
import { call } from "../api/client";
import { queryClient } from "../api/reads";
import { Beside, RowLink } from "../ui/Beside";
import { type Column, DataTable } from "../ui/DataTable";
import { showDialog } from "../ui/dialogs";
import { Failure } from "../ui/Failure";
import { formatBytes, formatTime, plural } from "../ui/format";
import { Loading } from "../ui/Loaded";
import { go, links, usePlace } from "../ui/location";
import { Page } from "../ui/Page";
import { ShowOlder } from "../ui/ShowOlder";
import { BulkReplayDialog } from "./BulkReplayDialog";
import { EventPanel } from "./EventPanel";
import { EventType } from "./EventType";
import { type Filter, filterIn, problemOf, queryOf, requestOf } from "./filter";
import { SearchForm } from "./SearchForm";

const pageSize = 200;

/** Only whole events have a filename. The rest of their attributes are let go at once. */
async function readPage(filter: Filter, before: number | undefined, signal: AbortSignal) {
  const problem = problemOf(filter);
  if (problem) throw new Error(problem);
  const body = { ...requestOf(filter), maxResults: pageSize, before };
  const { events, ...rest } = await call("POST /runnel-api/provenance/search", { body, signal });
  const rows = events.map(({ attributes, parentUuids, childUuids, ...event }) => ({
    ...event,
    filename: attributes?.find(({ name }) => name === "filename")?.value,
  }));
  return { ...rest, rows };
}

type Row = Awaited<ReturnType<typeof readPage>>["rows"][number];

function columnsOf(linkTo: (event: string) => string, narrow: boolean): Column<Row>[] {
  const spare: Column<Row>[] = [
    { title: "Component type", value: (row) => row.componentType, width: 170 },
    { title: "FlowFile UUID", value: (row) => row.flowFileUuid },
    { title: "Size", value: (row) => row.fileSizeBytes, cell: (row) => formatBytes(row.fileSizeBytes), numeric: true, width: 90 },
  ];
  return [
    {
      title: "Time",
      width: 206,
      value: (row) => row.eventId,
      cell: (row) => <RowLink to={linkTo(row.id)}>{formatTime(row.eventTimestamp, true)}</RowLink>,
    },
    { title: "Type", width: 184, value: (row) => row.eventType, cell: (row) => <EventType type={row.eventType} /> },
    { title: "Filename", value: (row) => row.filename },
    { title: "Component", value: (row) => row.componentName },
    ...(narrow ? [] : spare),
    { title: "Lineage", untitled: true, width: 52, cell: (row) => <LineageLink row={row} /> },
  ];
}

function LineageLink({ row }: { row: Row }): ReactNode {
  return (
    <Tooltip label="Show lineage">
      <ActionIcon
        component="a"
        href={links.lineage(row.flowFileUuid, row.id)}
        aria-label="Show lineage"
        variant="subtle"
        color="gray"
        display="flex"
      >
        <IconSitemap size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

export function ProvenancePage(): ReactNode {
  const { query } = usePlace();
  const selected = query.get("event");
  // Selecting an event is not a new search, and must not clear what is being typed.
  const search = String(new URLSearchParams([...query].filter(([key]) => key !== "event")));
  const filter = useMemo(() => filterIn(new URLSearchParams(search)), [search]);
  const filtered = Object.keys(queryOf(filter)).length > 0;
  const linkTo = (event?: string) => links.provenance({ ...queryOf(filter), event });

  const queryKey = ["provenance", search];
  const pages = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam, signal }) => readPage(filter, pageParam, signal),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ next }) => next,
    gcTime: 0,
  });
  const refresh = () => void queryClient.resetQueries({ queryKey });
  const rows = useMemo(() => pages.data?.pages.flatMap((page) => page.rows) ?? [], [pages.data]);
  const unread = new Set(pages.data?.pages.flatMap(({ errors }) => errors ?? []));

  return (
    <Page
      title="Provenance"
      actions={
        <>
          <Text size="sm" c="dimmed" role="status" mr="xs">
            {pages.data && `${pages.hasNextPage ? "The newest " : ""}${plural(rows.length, "event")}`}
          </Text>
          {filtered && (
            <Button variant="default" component="a" href={links.provenance()}>
              Clear search
            </Button>
          )}
          {filtered && (
            <Button
              variant="default"
              leftSection={<IconRepeat size={16} />}
              disabled={rows.length === 0}
              onClick={() => showDialog(BulkReplayDialog, { filter, onReplayed: refresh })}
            >
              Replay all
            </Button>
          )}
          <Button variant="default" leftSection={<IconRefresh size={16} />} onClick={refresh}>
            Refresh
          </Button>
        </>
      }
    >
      <SearchForm
        filter={filter}
        onSearch={(next) => (links.provenance(queryOf(next)) === linkTo() ? refresh() : go(links.provenance(queryOf(next))))}
      />
      <Failure error={pages.error} />
      <Failure error={[...unread].join("\n")} title="Part of the history could not be read" />
      <Beside>
        <DataTable
          label="Events"
          rows={rows}
          columns={columnsOf(linkTo, selected !== null)}
          rowKey={(row) => row.id}
          selected={(row) => row.id === selected}
          onRowClick={(row) => go(linkTo(row.id), { replace: true })}
          empty={pages.isPending ? <Loading /> : pages.isError ? "The search failed." : <NoEvents filtered={filtered} />}
          footer={<ShowOlder pages={pages} />}
        />
        {selected && (
          <EventPanel
            id={selected}
            onClose={() => go(linkTo(), { replace: true })}
            actions={(event) => (
              <Button component="a" variant="default" size="xs" href={links.lineage(event.flowFileUuid, event.id)}>
                Show lineage
              </Button>
            )}
          />
        )}
      </Beside>
    </Page>
  );
}

function NoEvents({ filtered }: { filtered: boolean }): ReactNode {
  if (filtered) return "No event matches this search.";
  return (
    <>
      Nothing has happened to a FlowFile yet. Start a processor on{" "}
      <Anchor inherit underline="always" href={links.group()}>
        the canvas
      </Anchor>
      , and then refresh.
    </>
  );
}
