import { Button, Group, MultiSelect, Text } from "@mantine/core";
import { useDebouncedValue, useLocalStorage, useMediaQuery } from "@mantine/hooks";
import { IconRefresh } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { call } from "../api/client";
import type { QueueMatches } from "../api/schema";
import { useOffer } from "../commands/registry";
import { useStatus } from "../live/store";
import { Beside } from "../ui/Beside";
import { DataTable } from "../ui/DataTable";
import { FilterInput } from "../ui/FilterInput";
import { formatCount, formatTime, plural } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { setQuery, usePlace } from "../ui/location";
import { columnsOf } from "./columns";
import { QueuedFlowFile } from "./QueuedFlowFile";

// The server's limits.
const [usualRows, mostRows, mostColumns] = [1000, 10_000, 20];

function summaryOf({ flowFiles: { length }, queued, searched, more }: QueueMatches, filtered: boolean): string {
  if (!filtered) return more ? `First ${formatCount(length)} of ${plural(queued, "FlowFile")}` : plural(length, "FlowFile");
  const among = searched < queued ? `the first ${formatCount(searched)} of ${formatCount(queued)}` : formatCount(searched);
  return `${more ? "First " : ""}${plural(length, "match", "matches")} among ${among}`;
}

/** A queue as it was at one moment, with the selected FlowFile beside it. It is read anew when `emptyings` changes. */
export function Listing({ id, emptyings }: { id: string; emptyings: number }): ReactNode {
  const { query } = usePlace();
  const [filter, setFilter] = useState("");
  const [text] = useDebouncedValue(filter.trim(), 250);
  const [limit, setLimit] = useState(usualRows);
  const [attributes, setAttributes] = useLocalStorage<string[]>({
    key: `runnel.queue-columns.${id}`,
    defaultValue: [],
    getInitialValueInEffect: false,
  });
  const read = useQuery({
    queryKey: ["listing", id, text, attributes, limit, emptyings],
    queryFn: async ({ signal }) => {
      const body = { text, attributes, limit };
      // The last listing stays on show while the next is read, so it keeps what it was read with.
      return {
        ...body,
        ...(await call("POST /runnel-api/connections/{id}/flowfiles/search", { id, body, signal })),
        at: Date.now(),
      };
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  const { data: listing, refetch } = read;
  useOffer(
    useMemo(
      () => [
        {
          id: "queue.refresh",
          title: "Refresh the listing",
          section: "Queue",
          icon: IconRefresh,
          keys: ["R"],
          run: () => refetch(),
        },
      ],
      [refetch],
    ),
  );

  // Rows stay still while they are looked at, but an empty list has nothing to disturb.
  const queuedNow = useStatus(id)?.queuedCount ?? 0;
  const wasEmpty = listing?.queued === 0;
  useEffect(() => {
    if (wasEmpty && queuedNow > 0) void refetch();
  }, [wasEmpty, queuedNow, refetch]);

  const wide = useMediaQuery("(min-width: 1800px)", false, { getInitialValueInEffect: false });
  const columns = useMemo(
    () => columnsOf(listing?.attributes ?? [], listing?.flowFiles.some((row) => row.penalized) ?? false, wide),
    [listing, wide],
  );
  const selected = query.get("flowFile") ?? listing?.flowFiles[0]?.uuid;
  // What was selected may not be in the new list.
  useEffect(() => {
    if (text || emptyings > 0) setQuery({ flowFile: undefined });
  }, [text, emptyings]);

  return (
    <>
      <Group gap="xs" wrap="nowrap" align="flex-start">
        <FilterInput
          w={260}
          flex="none"
          aria-label="Filter FlowFiles"
          placeholder="Filter by text or name=value"
          value={filter}
          onChange={setFilter}
        />
        <MultiSelect
          miw={230}
          maw={520}
          aria-label="Attributes to show as columns"
          placeholder={attributes.length > 0 ? undefined : "Show attributes as columns"}
          searchable
          limit={100}
          nothingFoundMessage="No listed FlowFile has such an attribute."
          maxValues={mostColumns}
          data={[...new Set([...attributes, ...(listing?.attributeNames ?? [])])].filter(
            (name) => !["", "filename", "uuid"].includes(name),
          )}
          value={attributes}
          onChange={setAttributes}
        />
        <Group gap="xs" wrap="nowrap" ml="auto">
          <Text size="xs" c="dimmed" role="status">
            {listing && `${summaryOf(listing, listing.text !== "")}, listed at ${formatTime(listing.at).slice(11)}`}
          </Text>
          <Button
            variant="default"
            flex="none"
            leftSection={<IconRefresh size={16} />}
            loading={read.isFetching}
            onClick={() => refetch()}
          >
            Refresh
          </Button>
        </Group>
      </Group>
      <Loaded read={read}>
        {({ flowFiles, queued, more, at }) => (
          <Beside>
            <DataTable
              label="FlowFiles"
              rows={flowFiles}
              columns={columns}
              rowKey={(row) => row.uuid}
              selected={(row) => row.uuid === selected}
              onRowClick={(row) => setQuery({ flowFile: row.uuid })}
              empty={
                queued === 0
                  ? "The queue is empty. Tap the connection to see data that passes without waiting."
                  : "No FlowFile has an attribute with that text."
              }
              footer={
                more && (
                  <Group justify="center" p="xs" pos="sticky" left={0}>
                    {limit < mostRows ? (
                      <Button size="xs" variant="default" onClick={() => setLimit(mostRows)}>
                        List up to {formatCount(mostRows)}
                      </Button>
                    ) : (
                      <Text size="xs" c="dimmed">
                        A listing has at most {plural(mostRows, "FlowFile")}. Filter to find others.
                      </Text>
                    )}
                  </Group>
                )
              }
            />
            {selected && <QueuedFlowFile connectionId={id} uuid={selected} listedAt={at} />}
          </Beside>
        )}
      </Loaded>
    </>
  );
}
