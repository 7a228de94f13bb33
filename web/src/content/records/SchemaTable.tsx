import { type ReactNode, useState } from "react";
import type { RecordField, RecordSchema } from "../../api/schema";
import { type Column, DataTable } from "../../ui/DataTable";
import { formatCount, plural } from "../../ui/format";
import classes from "../content.module.css";
import { patternOf } from "../read/find";
import { FindBox } from "../views/FindBox";
import { Note } from "../views/Note";

type Row = RecordField & { at: number };

const deepestIndent = 12;

const columns: Column<Row>[] = [
  {
    title: "Field",
    cell: ({ name, depth }) => (
      <span title={name} style={{ paddingLeft: 16 * Math.min(depth, deepestIndent) }}>
        {name}
      </span>
    ),
  },
  { title: "Type", cell: ({ type, symbols }) => (symbols ? `${type} (${symbols.join(", ")})` : type) },
  { title: "Nullable", width: 80, cell: ({ nullable }) => (nullable ? "Yes" : "No") },
];

const defaults: Column<Row> = { title: "Default", width: 100, cell: (field) => field.default };

interface Props {
  label: string;
  schema: RecordSchema;
  find: boolean;
}

/** The fields of a schema, with those of a nested record indented below it. */
export function SchemaTable({ label, schema: { fields, truncated }, find }: Props): ReactNode {
  const [sought, setSought] = useState("");
  const pattern = patternOf(find ? sought : "");
  const rows = fields.map((field, at) => ({ ...field, at })).filter(({ name, type }) => pattern.test(name) || pattern.test(type));
  const outcome = `${formatCount(rows.length)} of ${plural(fields.length, "field")}`;
  return (
    <>
      {find && <FindBox sought={sought} onSought={setSought} further={null} outcome={outcome} />}
      <div className={classes.table}>
        <DataTable
          label={label}
          rows={rows}
          empty="No field has that text."
          columns={fields.some((field) => field.default !== undefined) ? [...columns, defaults] : columns}
          rowKey={({ at }) => at}
        />
      </div>
      <Note>{truncated && `Only the first ${formatCount(fields.length)} fields are listed.`}</Note>
    </>
  );
}
