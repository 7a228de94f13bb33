import { Text } from "@mantine/core";
import { type ReactNode, useMemo } from "react";
import { type Column, DataTable } from "../../ui/DataTable";
import { formatCount, plural } from "../../ui/format";
import classes from "../content.module.css";
import { columnNames, headingOf, rowsOf } from "../read/csv";
import { patternOf } from "../read/find";
import { type ContentPage, type Reading, textOf } from "../read/pages";
import { FindBox, type Finding } from "./FindBox";
import { Note } from "./Note";
import { useNumbering } from "./useNumbering";

interface Props {
  label: string;
  page: ContentPage;
  /** The start of the content, whose header serves every page. */
  start: string;
  reading: Reading;
  cut: boolean;
  header: boolean;
  finding?: Finding;
}

interface Row {
  number: number;
  cells: string[];
}

const mostColumns = 200;
const longestCell = 2000;

function columnOf(title: string, index: number, sample: string[][]): Column<Row> {
  const cells = sample.map((row) => row[index]?.trim() ?? "").filter(Boolean);
  const numeric = cells.length > 0 && cells.every((cell) => /^-?\d+(\.\d+)?$/.test(cell));
  const letters = Math.max(title.length + 2, ...cells.map((cell) => cell.length));
  return {
    title,
    numeric: numeric || undefined,
    width: Math.min(360, 30 + 8 * letters),
    value: ({ cells: { [index]: cell = "" } }) => (numeric && Number.isFinite(Number(cell)) ? Number(cell) : cell),
    cell: ({ cells: { [index]: cell = "" } }) => (cell.length > longestCell ? `${cell.slice(0, longestCell)}…` : cell),
  };
}

/** A page of delimited text. */
export function TableView({ label, page, start, reading: { charset, delimiter }, cut, header, finding }: Props): ReactNode {
  const { titles, rows, columns, width, badQuotes } = useMemo(() => {
    const { titles, names } = header ? headingOf(start, delimiter) : { titles: [], names: [] };
    const { rows: all, badQuotes } = rowsOf(textOf(page, charset, cut), delimiter);
    const body = page.index === 0 && header ? all.slice(titles.length + 1) : all;
    const width = body.reduce((most, row) => Math.max(most, row.length), names.length);
    const sample = body.slice(0, 100);
    const columns = columnNames(names, Math.min(width, mostColumns)).map((title, index) => columnOf(title, index, sample));
    return { titles, width, badQuotes, columns, rows: body.map((cells, index) => ({ number: index + 1, cells })) };
  }, [page, start, charset, delimiter, cut, header]);

  const before = useNumbering(`${charset} ${delimiter} ${header}`, page.index, rows.length);
  const numbered = useMemo<Column<Row>[]>(() => {
    const cell = ({ number }: Row) => (
      <Text span inherit c="dimmed">
        {formatCount(number + (before ?? 0))}
      </Text>
    );
    return [{ title: "Row", numeric: true, width: page.index > 0 ? 100 : 76, value: ({ number }) => number, cell }, ...columns];
  }, [columns, before, page.index]);

  const sought = finding?.sought ?? "";
  const shown = useMemo(() => {
    const pattern = patternOf(sought);
    return sought ? rows.filter(({ cells }) => pattern.test(cells.join(delimiter))) : rows;
  }, [rows, sought, delimiter]);

  return (
    <>
      {finding && <FindBox {...finding} outcome={`${formatCount(shown.length)} of ${plural(rows.length, "row")}`} />}
      {titles.length > 0 && (
        <Text size="xs" fw={500} className="user-text" lineClamp={3} flex="none">
          {titles.join(" · ")}
        </Text>
      )}
      <div className={classes.table}>
        <DataTable
          key={page.index}
          label={label}
          rows={shown}
          columns={numbered}
          rowKey={({ number }) => number}
          empty={sought ? "No row on this page has that text." : "There are no rows."}
        />
      </div>
      <Note>
        {width > mostColumns && `Only ${mostColumns} of ${formatCount(width)} columns are shown. The text view has all.`}
      </Note>
      <Note>
        {badQuotes && !cut && "A quote is not closed as it should be, so rows may have run together. Check the text view."}
      </Note>
      <Note>{page.broken && "A long row is split between pages, so its cells may be out of place."}</Note>
      <Note>{before === undefined && "Rows are counted from the top of this page."}</Note>
    </>
  );
}
