import { Group, SegmentedControl, Select, Tabs, Text } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { type ReactNode, useMemo, useRef, useState } from "react";
import type { Kind } from "../api/kinds";
import { liveStatuses, useLive } from "../live/store";
import { useWatch } from "../live/stream";
import { DataTable } from "../ui/DataTable";
import { FilterInput, matcherOf } from "../ui/FilterInput";
import { formatCount } from "../ui/format";
import { Loading } from "../ui/Loaded";
import { go, links, setQuery, usePlace } from "../ui/location";
import { Page } from "../ui/Page";
import { TabCount } from "../ui/TabCount";
import classes from "./monitor.module.css";
import { columnsOf, type Measure } from "./summaryColumns";
import { census, rowsOf, type SummaryRow, stateFilters } from "./summaryRows";

interface Tab {
  id: string;
  title: string;
  kind: Kind;
}

const tabs: [Tab, ...Tab[]] = [
  { id: "processors", title: "Processors", kind: "processor" },
  { id: "input-ports", title: "Input ports", kind: "input port" },
  { id: "output-ports", title: "Output ports", kind: "output port" },
  { id: "connections", title: "Connections", kind: "connection" },
  { id: "process-groups", title: "Process groups", kind: "group" },
];

const measures: Measure[] = ["FlowFiles", "Bytes"];
const idOf = (row: SummaryRow) => row.id;

export function SummaryPage({ tab }: { tab: string }): ReactNode {
  useWatch("root", true);
  const { tick, rootId } = useLive();
  const text = usePlace().query.get("text") ?? "";
  const shown = tabs.find(({ id }) => id === tab) ?? tabs[0];
  // The statuses change in place, and the tick says when.
  const counts = useMemo(() => census(liveStatuses, rootId), [tick, rootId]);
  return (
    <Page title="Summary" subtitle="The whole flow, live. Figures cover the last five minutes, and rates the last second.">
      <Tabs value={shown.id} onChange={(id) => id && go(links.summary(id, { text }))} className={classes.tabs}>
        <Tabs.List>
          {tabs.map(({ id, title, kind }) => (
            <Tabs.Tab key={id} value={id}>
              {title} {counts && <TabCount count={counts.get(kind)} />}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={shown.id} className={classes.tabs}>
          {counts ? <Listing key={shown.id} tab={shown} tick={tick} /> : <Loading />}
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

function Listing({ tab: { kind, title }, tick }: { tab: Tab; tick: number }): ReactNode {
  const { query } = usePlace();
  const text = query.get("text") ?? "";
  const filters = useMemo(() => stateFilters(kind), [kind]);
  const state = filters.find(({ value }) => value === query.get("state"));
  const [measure, setMeasure] = useState<Measure>("FlowFiles");
  const wide = useMediaQuery("(min-width: 1800px)", false, { getInitialValueInEffect: false });
  const columns = useMemo(
    () => columnsOf(kind).filter((column) => wide || (column.measure ?? measure) === measure),
    [kind, wide, measure],
  );

  const last = useRef<SummaryRow[]>([]);
  // The statuses change in place, and the tick says when.
  const all = useMemo(() => {
    last.current = rowsOf(liveStatuses, kind, last.current);
    return last.current;
  }, [kind, tick]);
  const rows = useMemo(() => {
    const matches = matcherOf(text);
    // Only a whole id matches, since a short word such as "bad" is a part of many.
    const found = (row: SummaryRow) => row.id === text.trim() || matches(row.name, row.type, row.path, row.from, row.to);
    return all.filter((row) => (!state || state.has(row)) && found(row));
  }, [all, text, state]);

  const nouns = title.toLowerCase();
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <FilterInput placeholder="Filter by name, type or group" value={text} onChange={(text) => setQuery({ text })} />
        <Select
          aria-label="State"
          w={170}
          data={[{ value: "any", label: "Any state" }, ...filters.map(({ value, label }) => ({ value, label }))]}
          value={state?.value ?? "any"}
          maxDropdownHeight={320}
          onChange={(value) => setQuery({ state: value && value !== "any" ? value : undefined })}
        />
        <Text size="sm" c="dimmed" flex={1}>
          {rows.length < all.length && `${formatCount(rows.length)} of ${formatCount(all.length)}`}
        </Text>
        {!wide && <SegmentedControl aria-label="Measure" size="xs" data={measures} value={measure} onChange={setMeasure} />}
      </Group>
      <DataTable
        label={title}
        rows={rows}
        columns={columns}
        rowKey={idOf}
        order={{ by: "Name" }}
        steady={`${state?.value} ${text}`}
        empty={all.length === 0 ? `The flow has no ${nouns}.` : `No ${nouns} match the filters.`}
      />
    </>
  );
}
