import { Autocomplete, Badge, Button, Group, Text } from "@mantine/core";
import { IconRestore, IconTrash } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";
import { call } from "../api/client";
import type { Kind } from "../api/kinds";
import type { Edit } from "../api/schema";
import { Beside, RowLink } from "../ui/Beside";
import { ComponentSelect } from "../ui/ComponentSelect";
import { type Column, DataTable } from "../ui/DataTable";
import { showDialog } from "../ui/dialogs";
import { Failure } from "../ui/Failure";
import { formatTime } from "../ui/format";
import { Loading } from "../ui/Loaded";
import { go, links, setQuery, usePlace } from "../ui/location";
import { Page } from "../ui/Page";
import { ShowOlder } from "../ui/ShowOlder";
import { TimeRange } from "../ui/TimeRange";
import { EditPanel, summaryOf } from "./EditPanel";
import { PurgeDialog } from "./PurgeDialog";
import { RestoreDialog } from "./RestoreDialog";

const named: Kind[] = ["group", "processor", "input port", "output port", "connection", "service"];
const pageSize = 100;
/** The stream tells only of edits near the top of the flow, and of no operation. */
const refreshMs = 10_000;

function columnsOf(linkTo: (edit: Edit) => string): Column<Edit>[] {
  return [
    { title: "Edit", width: 72, numeric: true, cell: (edit) => edit.number },
    { title: "Time", width: 178, cell: (edit) => <RowLink to={linkTo(edit)}>{formatTime(edit.time)}</RowLink> },
    { title: "User", width: 110, cell: (edit) => edit.user },
    {
      title: "What",
      cell: (edit) => (
        <Group gap="xs" wrap="nowrap">
          <Text inherit truncate title={edit.summary} c={edit.revertedBy ? "dimmed" : undefined}>
            {summaryOf(edit)}
          </Text>
          {(edit.revertedBy || edit.kind === "operation") && (
            <Badge variant="default" tt="none" fw={500} flex="none">
              {edit.revertedBy ? "Undone" : "Operation"}
            </Badge>
          )}
        </Group>
      ),
    },
  ];
}

export function HistoryPage(): ReactNode {
  const { sourceId, user, start, end, edit: selected } = Object.fromEntries(usePlace().query);
  const filter = { sourceId, user, start, end };
  const filtered = Object.values(filter).some(Boolean);
  const narrow = (changes: Partial<typeof filter>) => setQuery({ ...changes, edit: undefined });
  const linkTo = (edit?: number) => links.history({ ...filter, edit: edit?.toString() });
  const pages = useInfiniteQuery({
    queryKey: ["edits", filter],
    queryFn: ({ pageParam: before, signal }) =>
      call("GET /runnel-api/edits", {
        query: { sourceId, user, startDate: start, endDate: end, before, count: pageSize },
        signal,
      }),
    initialPageParam: 0,
    getNextPageParam: ({ next }) => next,
    meta: { followsFlow: true },
    refetchInterval: ({ state }) => state.data?.pages.length === 1 && refreshMs,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const edits = useMemo(() => pages.data?.pages.flatMap((page) => page.edits) ?? [], [pages.data]);

  return (
    <Page
      title="Flow history"
      actions={
        <>
          <Button variant="default" leftSection={<IconRestore size={16} />} onClick={() => showDialog(RestoreDialog, {})}>
            Restore to a time
          </Button>
          <Button variant="default" leftSection={<IconTrash size={16} />} onClick={() => showDialog(PurgeDialog, {})}>
            Purge
          </Button>
        </>
      }
    >
      <Group gap="xs" align="flex-end">
        <ComponentSelect
          label="Component"
          placeholder="Any component"
          flex="0 1 320px"
          kinds={named}
          value={sourceId}
          onChange={(sourceId) => narrow({ sourceId })}
        />
        <Autocomplete
          label="User"
          placeholder="Anyone"
          w={180}
          data={[...new Set(edits.map((edit) => edit.user))]}
          value={user ?? ""}
          onChange={(user) => narrow({ user })}
        />
        <TimeRange value={filter} onChange={narrow} />
        {filtered && (
          <Button variant="default" component="a" href={links.history()}>
            Clear filters
          </Button>
        )}
      </Group>
      <Failure error={pages.error} />
      <Beside>
        <DataTable
          label="Edits"
          rows={edits}
          columns={columnsOf((edit) => linkTo(edit.number))}
          rowKey={(edit) => edit.number}
          selected={(edit) => String(edit.number) === selected}
          onRowClick={(edit) => go(linkTo(edit.number), { replace: true })}
          empty={
            pages.isPending ? (
              <Loading />
            ) : pages.isError ? (
              "The history could not be read."
            ) : filtered ? (
              "No edit matches these filters."
            ) : (
              "Nobody has changed the flow yet. Each edit will be listed here, and can be undone."
            )
          }
          footer={<ShowOlder pages={pages} />}
        />
        {selected && <EditPanel key={selected} number={selected} first={sourceId} linkTo={linkTo} />}
      </Beside>
    </Page>
  );
}
