import { Anchor, Button, Group } from "@mantine/core";
import { IconRestore } from "@tabler/icons-react";
import { type ReactNode, useMemo } from "react";
import { call } from "../api/client";
import { useRead } from "../api/reads";
import type { Counter } from "../api/schema";
import { confirm } from "../ui/confirm";
import { type Column, DataTable } from "../ui/DataTable";
import { FilterInput, matcherOf } from "../ui/FilterInput";
import { formatCount } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";
import { links, setQuery, usePlace } from "../ui/location";
import { Page } from "../ui/Page";
import classes from "./monitor.module.css";

const refreshSeconds = 2;

/** Reads NiFi's context, which is "Name (id)" or "All Type's". */
function ownerOf({ context }: Counter): { name: string; id?: string } {
  const [, name, id] = /^(.*) \(([^()]+)\)$/s.exec(context) ?? [];
  return id ? { name: name || id, id } : { name: context.replace(/'s$/, " processors") };
}

function resetOne(counter: Counter): Promise<unknown> {
  return confirm({
    title: "Reset counter",
    message: `“${counter.name}” of ${ownerOf(counter).name} goes back to zero. Other counters of that name keep their values.`,
    verb: "Reset",
    act: () => call("PUT /nifi-api/counters/{id}", { id: counter.id }),
  });
}

function resetAll(count: number): Promise<unknown> {
  return confirm({
    title: "Reset all counters",
    message: `All ${formatCount(count)} go back to zero, whatever the filter shows.`,
    verb: "Reset all",
    danger: true,
    act: () => call("PUT /nifi-api/counters"),
  });
}

const columns: Column<Counter>[] = [
  { title: "Name", value: (counter) => counter.name },
  {
    title: "Counted by",
    width: 420,
    value: (counter) => ownerOf(counter).name,
    cell: (counter) => {
      const { name, id } = ownerOf(counter);
      if (!id) return <span className={classes.faint}>{name}</span>;
      return (
        <a className={classes.link} href={links.component(id)} title={name}>
          {name}
        </a>
      );
    },
  },
  {
    title: "Value",
    numeric: true,
    width: 200,
    value: (counter) => counter.valueCount,
    cell: (counter) => formatCount(counter.valueCount),
  },
  {
    title: "Reset",
    untitled: true,
    width: 52,
    cell: (counter) => <IconButton label="Reset" icon={IconRestore} display="flex" onClick={() => resetOne(counter)} />,
  },
];

const howToCount = (
  <>
    Nothing has been counted yet. Send FlowFiles through{" "}
    <Anchor href={links.documentation("org.apache.nifi.processors.standard.UpdateCounter")} inherit underline="always">
      UpdateCounter
    </Anchor>{" "}
    to count them.
  </>
);

export function CountersPage(): ReactNode {
  const read = useRead("GET /nifi-api/counters", {}, { refresh: refreshSeconds });
  const text = usePlace().query.get("text") ?? "";
  const all = read.data?.counters.aggregateSnapshot.counters;
  const rows = useMemo(() => {
    const matches = matcherOf(text);
    return (all ?? []).filter((counter) => matches(counter.name, ownerOf(counter).name));
  }, [all, text]);
  return (
    <Page
      title="Counters"
      subtitle="What processors have counted since the node started, each alone and all of a type together."
      actions={
        <Button variant="default" disabled={!all?.length} onClick={() => resetAll(all?.length ?? 0)}>
          Reset all
        </Button>
      }
    >
      <Group>
        <FilterInput placeholder="Filter by name or processor" value={text} onChange={(text) => setQuery({ text })} />
      </Group>
      <Loaded read={read}>
        {() => (
          <DataTable
            label="Counters"
            rows={rows}
            columns={columns}
            rowKey={(counter) => counter.id}
            order={{ by: "Name" }}
            steady={text}
            empty={all?.length ? "No counters match the filter." : howToCount}
          />
        )}
      </Loaded>
    </Page>
  );
}
