import { Group, NativeSelect, NumberInput, SegmentedControl, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { Records } from "../../api/schema";
import { Empty } from "../../ui/Empty";
import { Failure } from "../../ui/Failure";
import { formatCount } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { reasonOf } from "../../ui/notify";
import classes from "../content.module.css";
import { type Opened, useContentRead } from "../open";
import type { RecordFormat } from "../read/detect";
import type { ContentSource } from "../source";
import { Note } from "../views/Note";
import { formatNames, reachesAll, readRecords, type Wanted } from "./page";
import { RecordPager } from "./RecordPager";
import { RecordTable } from "./RecordTable";
import { SchemaTable } from "./SchemaTable";

interface Props {
  label: string;
  source: ContentSource;
  content: Opened;
  format: RecordFormat;
  find: boolean;
  /** Whether the schema is shown in place of the rows. */
  schema: boolean;
  onSchema: (schema: boolean) => void;
}

/** Shows a page of the records that the server reads in Avro, Parquet or Excel. */
export function RecordsView({ label, source, content, format, find, schema, onSchema }: Props): ReactNode {
  const [wanted, setWanted] = useState<Wanted>({ offset: 0, headerRow: 1 });
  const whole = reachesAll(source, content);
  // Only Avro can be read from its start alone.
  const readable = whole || format === "avro";
  const read = useContentRead(
    [wanted],
    async (signal) => readable && { offset: wanted.offset, page: await readRecords(source, content, wanted, signal) },
    true,
  );
  if (!readable) return <Empty>{`${content.shortfall} ${formatNames[format]} can only be read whole.`}</Empty>;
  return (
    <Loaded read={{ data: read.data || undefined, error: read.error }}>
      {({ page, offset }) => (
        <>
          <Group gap={6} flex="none">
            {page.columns.length > 0 && (
              <SegmentedControl
                size="xs"
                aria-label="Part of the records"
                transitionDuration={0}
                data={["Rows", "Schema"]}
                value={schema ? "Schema" : "Rows"}
                onChange={(part) => onSchema(part === "Schema")}
              />
            )}
            {page.sheets ? (
              <SheetChoice page={page} wanted={wanted} onWant={setWanted} />
            ) : (
              <Text size="xs" c="dimmed" flex={1} miw={0} truncate>
                {page.columns.length > 0 && [formatNames[format], page.schema.name].filter(Boolean).join(" · ")}
              </Text>
            )}
          </Group>
          {whole && <Failure title={failureTitle(format, page, offset)} error={page.failure && reasonOf(page.failure)} />}
          {schema && page.columns.length > 0 ? (
            <SchemaTable label={`Schema of ${label}`} schema={page.schema} find={find} />
          ) : (
            (page.rows.length > 0 || !page.failure) && <RecordTable {...{ label, page, offset, find }} />
          )}
          {!schema && (
            <div className={classes.foot} aria-busy={read.isFetching}>
              <Note>
                {page.width > page.columns.length &&
                  `Only ${page.columns.length} of ${formatCount(page.width)} columns are shown.`}
              </Note>
              <RecordPager page={page} offset={offset} onGo={(offset) => setWanted({ ...wanted, offset })} />
            </div>
          )}
          {!whole && <Note>{content.shortfall} These are the records in that part.</Note>}
        </>
      )}
    </Loaded>
  );
}

function failureTitle(format: RecordFormat, { rows, columns }: Records, offset: number): string {
  if (rows.length > 0) return `Nothing can be read after row ${formatCount(offset + rows.length)}`;
  return columns.length > 0 ? "The rows cannot be read" : `This cannot be read as ${formatNames[format]}`;
}

function SheetChoice({ page, wanted, onWant }: { page: Records; wanted: Wanted; onWant: (wanted: Wanted) => void }): ReactNode {
  return (
    <>
      <NativeSelect
        size="xs"
        flex="0 1 180px"
        miw={90}
        aria-label="Sheet"
        data={page.sheets}
        value={wanted.sheet ?? page.sheet}
        onChange={(event) => onWant({ offset: 0, headerRow: 1, sheet: event.target.value })}
      />
      <Group component="label" gap={6} wrap="nowrap" fz="xs" c="dimmed" ml="auto">
        Header row
        <NumberInput
          size="xs"
          w={64}
          min={1}
          max={1 << 20}
          hideControls
          clampBehavior="strict"
          allowDecimal={false}
          allowNegative={false}
          placeholder="None"
          value={wanted.headerRow || ""}
          onChange={(row) => onWant({ ...wanted, offset: 0, headerRow: Number(row) })}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </Group>
    </>
  );
}
