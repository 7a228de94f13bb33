import { Button, Code, Group, Text } from "@mantine/core";
import { IconEye, IconTrash } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { call } from "../api/client";
import type { Ref } from "../api/kinds";
import { useRead } from "../api/reads";
import type { StateEntry } from "../api/schema";
import { confirm } from "../ui/confirm";
import { type Column, DataTable } from "../ui/DataTable";
import { Dialog } from "../ui/Dialog";
import { type Closable, showDialog } from "../ui/dialogs";
import { FilterInput, matcherOf } from "../ui/FilterInput";
import { formatCount, plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";

/** State changes with no edit of the flow. */
const refresh = 3;

export function StateDialog({ kind, id, name, onClose }: Ref & { name: string } & Closable): ReactNode {
  const owners = kind === "service" ? "controller-services" : "processors";
  const read = useRead(`GET /nifi-api/${owners}/{id}/state`, { id }, { refresh });
  const [filter, setFilter] = useState("");
  const matches = matcherOf(filter);
  const { state: entries = [], totalEntryCount: total = 0 } = read.data?.componentState?.localState ?? {};

  const clear = (key?: string) =>
    confirm({
      title: key === undefined ? "Clear state" : "Clear key",
      message:
        `${name} forgets ${key === undefined ? "all its state" : `the key “${key}”`}, and may do work again that it has done. ` +
        `It must be ${kind === "service" ? "disabled" : "stopped"}, and this cannot be undone.`,
      verb: "Clear",
      danger: true,
      act: () =>
        key === undefined
          ? call(`POST /nifi-api/${owners}/{id}/state/clear-requests`, { id, body: {} })
          : call(`POST /runnel-api/${owners}/{id}/state/removals`, { id, body: { key } }),
    });
  const view = (entry: StateEntry) => showDialog(EntryDialog, { entry });
  const columns: Column<StateEntry>[] = [
    { title: "Key", value: (entry) => entry.key },
    { title: "Value", value: (entry) => entry.value.slice(0, 500) },
    {
      title: "Actions",
      width: 84,
      untitled: true,
      cell: (entry) => (
        <Group gap={2} wrap="nowrap">
          <IconButton label={`View ${entry.key}`} icon={IconEye} onClick={() => view(entry)} />
          <IconButton label={`Clear ${entry.key}`} icon={IconTrash} onClick={() => clear(entry.key)} />
        </Group>
      ),
    },
  ];
  return (
    <Dialog title={`State of ${name}`} subtitle={read.data?.componentState?.stateDescription} size="large" tall onClose={onClose}>
      <Group gap="sm">
        <FilterInput placeholder="Filter keys and values" value={filter} onChange={setFilter} data-autofocus />
        <Text size="sm" c="dimmed" flex={1}>
          {total > entries.length && `The first ${formatCount(entries.length)} of `}
          {read.data && plural(total, "entry", "entries")}
        </Text>
        <Button variant="default" disabled={total === 0} onClick={() => clear()}>
          Clear state
        </Button>
      </Group>
      <Loaded read={read}>
        {() => (
          <DataTable
            label="State"
            rows={entries.filter(({ key, value }) => matches(key, value))}
            columns={columns}
            rowKey={(entry) => entry.key}
            onRowClick={view}
            empty={total > 0 ? "No entry matches the filter." : "Nothing is stored."}
          />
        )}
      </Loaded>
    </Dialog>
  );
}

function EntryDialog({ entry, onClose }: { entry: StateEntry } & Closable): ReactNode {
  return (
    <Dialog title="State entry" subtitle={<span className="user-text">{entry.key}</span>} onClose={onClose}>
      <Code block flex="none" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
        {entry.value}
      </Code>
    </Dialog>
  );
}
