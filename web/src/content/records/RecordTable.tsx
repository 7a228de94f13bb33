import { Text } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";
import type { Records, RecordValue } from "../../api/schema";
import { RowButton } from "../../ui/Beside";
import { type Column, DataTable } from "../../ui/DataTable";
import { Dialog } from "../../ui/Dialog";
import { type Closable, showDialog } from "../../ui/dialogs";
import { formatCount, plural } from "../../ui/format";
import classes from "../content.module.css";
import { patternOf } from "../read/find";
import { formatJson } from "../read/json";
import { Code } from "../views/Code";
import { FindBox } from "../views/FindBox";
import { Note } from "../views/Note";
import { isNull, isNumber, jsonOf } from "./page";

interface Props {
  label: string;
  page: Records;
  offset: number;
  find: boolean;
}

interface Row {
  number: number;
  values: RecordValue[];
}

const longestCell = 2000;
const missing: RecordValue = { kind: "missing" };

function cellOf(value: RecordValue): ReactNode {
  const { kind, text = "" } = value;
  if (!isNull(value)) return text.length > longestCell ? `${text.slice(0, longestCell)}…` : text;
  return (
    <Text span inherit c="dimmed" fs="italic">
      {kind === "null" && "null"}
    </Text>
  );
}

function columnsOf({ columns, rows, schema }: Records): Column<Row>[] {
  const types = new Map(schema.fields.filter(({ depth }) => depth === 0).map(({ name, type }) => [name, type]));
  return columns.map((title, at) => {
    const values = rows.map((row) => row[at] ?? missing).filter((value) => !isNull(value));
    const note = types.get(title);
    const widest = Math.max(4, ...values.map(({ text = "" }) => text.length));
    return {
      title,
      note,
      numeric: (values.length > 0 && values.every(isNumber)) || undefined,
      width: Math.ceil(Math.min(380, 26 + Math.max(8.6 * widest, 7.5 * title.length, 6.2 * (note?.length ?? 0)))),
      cell: ({ values }) => cellOf(values[at] ?? missing),
    };
  });
}

/** A page of records. A row opens to show its nested and long values. */
export function RecordTable({ label, page, offset, find }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const sought = find ? typed : "";
  const { rows, columns, show } = useMemo(() => {
    const show = (row: Row) => void showDialog(RecordDialog, { row, names: page.columns });
    const rows = page.rows.map((values, at) => ({ number: offset + at + 1, values }));
    const numbers: Column<Row> = {
      title: "Row",
      numeric: true,
      width: 30 + 9 * Math.max(3, formatCount(offset + rows.length).length),
      cell: (row) => <RowButton onClick={() => show(row)}>{formatCount(row.number)}</RowButton>,
    };
    return { rows, show, columns: [numbers, ...columnsOf(page)] };
  }, [page, offset]);
  const pattern = patternOf(sought);
  const shown = sought ? rows.filter(({ values }) => values.some(({ text = "" }) => pattern.test(text))) : rows;
  const outcome = `${formatCount(shown.length)} of ${plural(rows.length, "row")}`;
  const none = offset > 0 ? "There are not that many rows." : "There are no rows.";
  return (
    <>
      {find && <FindBox sought={typed} onSought={setTyped} further={null} outcome={outcome} />}
      <div className={classes.table}>
        <DataTable
          key={`${page.sheet} ${offset}`}
          label={label}
          rows={shown}
          columns={columns}
          rowKey={({ number }) => number}
          onRowClick={show}
          empty={sought ? "No row on this page has that text." : none}
        />
      </div>
    </>
  );
}

function RecordDialog({ row: { number, values }, names, onClose }: { row: Row; names: string[] } & Closable): ReactNode {
  const text = useMemo(() => {
    const json = `{${names.map((name, at) => `${JSON.stringify(name)}:${jsonOf(values[at] ?? missing)}`).join(",")}}`;
    return formatJson(json) ?? json;
  }, [names, values]);
  return (
    <Dialog title={`Row ${formatCount(number)}`} size="large" tall onClose={() => onClose()}>
      <div className={classes.viewer}>
        <Code label="Values of the row" text={text} view="json" wrap numberOf={String} sought="" />
        <Note>{values.some(({ truncated }) => truncated) && "A value that ends in … is cut at 64 KB."}</Note>
      </div>
    </Dialog>
  );
}
