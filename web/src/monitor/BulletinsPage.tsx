import { Button, Group, Select, Tabs } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconPlayerPause, IconPlayerPlay } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { call } from "../api/client";
import type { Kind } from "../api/kinds";
import type { BulletinRecord } from "../api/schema";
import { Beside, RowLink } from "../ui/Beside";
import { ComponentSelect } from "../ui/ComponentSelect";
import { confirm } from "../ui/confirm";
import { type Column, DataTable } from "../ui/DataTable";
import { FilterInput } from "../ui/FilterInput";
import { formatBrief, formatTime, plural } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { links, setQuery, usePlace, withQuery } from "../ui/location";
import { levelOf, levels, Mark } from "../ui/marks";
import { Page } from "../ui/Page";
import { ShowOlder } from "../ui/ShowOlder";
import { TimeRange } from "../ui/TimeRange";
import { BulletinDetails, sourceIdOf, sourceNameOf } from "./BulletinDetails";
import classes from "./monitor.module.css";
import { type BulletinFilter, useBulletins } from "./useBulletins";

const sourceKinds: Kind[] = ["processor", "service", "input port", "output port"];
const groupKinds: Kind[] = ["group"];
const typingPauseMs = 250;

const levelChoices = [
  { value: "DEBUG", label: "Any level" },
  ...Object.entries(levels)
    .slice(1)
    .map(([value, { label }]) => ({ value, label: value === "ERROR" ? label : `${label} and above` })),
];

const timesOf = ({ repeats = 0, skipped = 0 }: BulletinRecord) => 1 + repeats + skipped;

function columnsFor(narrow: boolean): Column<BulletinRecord>[] {
  const source: Column<BulletinRecord> = {
    title: "Source",
    width: 240,
    cell: (bulletin) =>
      bulletin.sourceId ? (
        <a className={classes.link} href={links.component(bulletin.sourceId)} title={sourceNameOf(bulletin)}>
          {sourceNameOf(bulletin)}
        </a>
      ) : (
        sourceNameOf(bulletin)
      ),
  };
  return [
    {
      title: "Time",
      width: 184,
      cell: ({ id, time }) => <RowLink to={withQuery({ bulletin: String(id) })}>{formatTime(time)}</RowLink>,
    },
    { title: "Level", width: 100, cell: ({ level }) => <Mark look={levelOf(level)} /> },
    ...(narrow ? [] : [source]),
    { title: "Message", cell: ({ message }) => message },
    { title: "Times", numeric: true, width: 76, cell: (bulletin) => timesOf(bulletin) > 1 && formatBrief(timesOf(bulletin)) },
  ];
}

function clearSourcesOf(shown: BulletinRecord[], done: () => Promise<unknown>): Promise<unknown> {
  const sourceIds = [...new Set(shown.map(sourceIdOf))];
  return confirm({
    title: "Clear bulletins",
    message: `The bulletins of ${plural(sourceIds.length, "source")} leave the board and the canvas, at all levels and for everyone. Warnings and errors stay in the history.`,
    verb: "Clear",
    act: () =>
      call("POST /runnel-api/bulletins/clear-requests", {
        body: { sourceIds },
      }).then(done),
  });
}

export function BulletinsPage(): ReactNode {
  const { query } = usePlace();
  const asked = (name: string) => query.get(name) ?? undefined;
  const board = asked("view") !== "history";
  const [text] = useDebouncedValue(asked("text"), typingPauseMs);
  const period = board ? {} : { from: asked("from"), to: asked("to") };
  const filter: BulletinFilter = {
    board,
    text,
    level: asked("level"),
    sourceId: asked("sourceId"),
    groupId: asked("groupId"),
    ...period,
  };
  const [paused, setPaused] = useState(false);
  const read = useBulletins(filter, paused);

  // The one that is being read stays open after it has left the board.
  const [kept, setKept] = useState<BulletinRecord>();
  const selected = [kept, ...(read.data ?? [])].find((bulletin) => bulletin && String(bulletin.id) === asked("bulletin"));
  if (selected !== kept) setKept(selected);

  const view = board ? "board" : "history";
  const filtered = Object.entries(filter).some(([name, value]) => name !== "board" && value);
  const nothing = board ? "No bulletins in the last five minutes" : "No warnings or errors in the last 30 days";
  return (
    <Page
      title="Bulletins"
      subtitle={board ? "What each component has reported in the last five minutes." : "Warnings and errors of the last 30 days."}
      actions={
        <>
          <Button
            variant={paused ? "filled" : "default"}
            leftSection={paused ? <IconPlayerPlay size={16} /> : <IconPlayerPause size={16} />}
            onClick={() => setPaused(!paused)}
          >
            {paused ? "Resume" : "Pause"}
          </Button>
          {board && (
            <Button
              variant="default"
              disabled={!read.data?.length || read.isPlaceholderData}
              onClick={() => clearSourcesOf(read.data ?? [], read.refetch)}
            >
              Clear
            </Button>
          )}
        </>
      }
    >
      <Tabs value={view} onChange={(to) => setQuery({ view: to === "history" ? to : undefined })} className={classes.tabs}>
        <Tabs.List>
          <Tabs.Tab value="board">Board</Tabs.Tab>
          <Tabs.Tab value="history">Error history</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value={view} className={classes.tabs}>
          <Filters filter={{ ...filter, text: asked("text") }} />
          <Loaded read={read}>
            {(bulletins) => (
              <Beside>
                <DataTable
                  label="Bulletins"
                  rows={bulletins}
                  columns={columnsFor(Boolean(selected))}
                  rowKey={(bulletin) => bulletin.id}
                  steady={read.isPlaceholderData || read.isFetchingNextPage ? undefined : JSON.stringify(filter)}
                  selected={({ id }) => id === selected?.id}
                  onRowClick={({ id }) => setQuery({ bulletin: String(id) })}
                  empty={`${nothing}${filtered ? " match the filters" : ""}.`}
                  footer={<ShowOlder pages={read} />}
                />
                {selected && <BulletinDetails bulletin={selected} onClose={() => setQuery({ bulletin: undefined })} />}
              </Beside>
            )}
          </Loaded>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

function Filters({ filter: { board, text = "", level, sourceId, groupId, from, to } }: { filter: BulletinFilter }): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap">
      <FilterInput label="Text" placeholder="Message, filename or source" value={text} onChange={(text) => setQuery({ text })} />
      <Select
        label="Level"
        flex="0 0 185px"
        data={levelChoices}
        value={level ?? "DEBUG"}
        onChange={(level) => setQuery({ level: level && level !== "DEBUG" ? level : undefined })}
      />
      <ComponentSelect
        label="Source"
        placeholder="Any source"
        flex="0 1 240px"
        kinds={sourceKinds}
        value={sourceId}
        onChange={(sourceId) => setQuery({ sourceId })}
      />
      <ComponentSelect
        label="Group"
        placeholder="Any group"
        flex="0 1 240px"
        kinds={groupKinds}
        value={groupId}
        onChange={(groupId) => setQuery({ groupId })}
      />
      {!board && <TimeRange value={{ start: from, end: to }} onChange={({ start, end }) => setQuery({ from: start, to: end })} />}
    </Group>
  );
}
