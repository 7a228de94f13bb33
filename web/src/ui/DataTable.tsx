import { IconArrowDown, IconArrowUp } from "@tabler/icons-react";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useMemo, useRef, useState } from "react";
import classes from "./DataTable.module.css";
import { Empty } from "./Empty";
import { useSteadyRows } from "./useSteadyRows";

export interface Column<Row> {
  title: string;
  /** A second line of the heading. */
  note?: string;
  /** What the column sorts by, and shows unless it has a `cell`. */
  value?: (row: Row) => string | number | undefined;
  cell?: (row: Row) => ReactNode;
  /** Pixels. Columns without one share what is left. */
  width?: number;
  /** Aligns to the right, and sorts the largest first. */
  numeric?: boolean;
  /** Only screen readers get the title, as for a column of buttons. */
  untitled?: boolean;
}

export interface Order {
  by: string;
  descending?: boolean;
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
  rowKey: (row: Row) => string | number;
  order?: Order;
  /** A shortcut for the mouse. The keyboard needs a button or a link in the row as well. */
  onRowClick?: (row: Row) => void;
  selected?: (row: Row) => boolean;
  empty?: ReactNode;
  /** Follows the last row, as a button to load more does. */
  footer?: ReactNode;
  /** For rows that change by themselves: they keep their places while pointed at, until this text (the filters) changes. */
  steady?: string;
}

const rowHeight = 36;
const narrowest = 120;
const collator = new Intl.Collator(undefined, { numeric: true });

function sorted<Row>(rows: readonly Row[], value: Column<Row>["value"], descending = false): readonly Row[] {
  if (!value) return rows;
  const compare = (a: string | number = "", b: string | number = "") =>
    typeof a === "string" && typeof b === "string" ? collator.compare(a, b) : Number(a) - Number(b);
  return rows.toSorted((a, b) => compare(value(a), value(b)) * (descending ? -1 : 1));
}

/** A sortable table that draws only the rows in sight. Rows are one line high. */
export function DataTable<Row>({
  label,
  rows,
  columns,
  rowKey,
  onRowClick,
  selected,
  empty,
  footer,
  ...props
}: Props<Row>): ReactNode {
  const [order, setOrder] = useState(props.order);
  const inOrder = useMemo(
    () => sorted(rows, columns.find(({ title }) => title === order?.by)?.value, order?.descending),
    [rows, columns, order],
  );
  const view = props.steady === undefined ? undefined : JSON.stringify([props.steady, order]);
  const { rows: ordered, outdated, handlers } = useSteadyRows(inOrder, rowKey, view);
  const scroller = useRef<HTMLElement>(null);
  const virtual = useVirtualizer({
    count: ordered.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  const items = virtual.getVirtualItems();
  const [above, below] = [items[0]?.start ?? 0, virtual.getTotalSize() - (items.at(-1)?.end ?? 0)];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section ref={scroller} className={classes.scroller} aria-label={label} tabIndex={0}>
      <table
        className={classes.table}
        aria-label={label}
        aria-rowcount={ordered.length + 1}
        style={{ minWidth: columns.reduce((sum, { width }) => sum + (width ?? narrowest), 0) }}
      >
        <thead>
          <tr>
            {columns.map((column, at) => (
              <Heading key={at} column={column} order={order} onOrder={setOrder} />
            ))}
          </tr>
        </thead>
        <tbody {...handlers}>
          {above > 0 && <tr style={{ height: above }} />}
          {items.map(({ index }) => {
            const row = ordered[index] as Row;
            return (
              <tr
                key={rowKey(row)}
                style={{ height: rowHeight }}
                aria-rowindex={index + 2}
                data-selected={selected?.(row) || undefined}
                data-clickable={onRowClick && true}
                onClick={({ target, currentTarget }) => {
                  const inRow = target instanceof Element && currentTarget.contains(target); // and not in a menu that it opened
                  if (inRow && !target.closest("a, button, input, label") && !getSelection()?.toString()) onRowClick?.(row);
                }}
              >
                {columns.map((column, at) => {
                  const content = column.cell ? column.cell(row) : column.value?.(row);
                  return (
                    <td key={at} data-numeric={column.numeric} title={typeof content === "string" ? content : undefined}>
                      {content}
                    </td>
                  );
                })}
              </tr>
            );
          })}
          {below > 0 && <tr style={{ height: below }} />}
        </tbody>
      </table>
      {ordered.length === 0 && <Empty>{empty ?? "Nothing to show."}</Empty>}
      {footer}
      {outdated && <div className={classes.held}>Rows keep their places while you point at them</div>}
    </section>
  );
}

function Heading<Row>({
  column,
  order,
  onOrder,
}: {
  column: Column<Row>;
  order?: Order;
  onOrder: (order: Order) => void;
}): ReactNode {
  const { title, numeric } = column;
  const active = order?.by === title ? order : undefined;
  const Arrow = active?.descending ? IconArrowDown : IconArrowUp;
  return (
    <th
      scope="col"
      style={{ width: column.width }}
      data-numeric={numeric}
      aria-sort={active && (active.descending ? "descending" : "ascending")}
    >
      {column.value ? (
        <button type="button" onClick={() => onOrder({ by: title, descending: active ? !active.descending : numeric })}>
          {title}
          {active && <Arrow size={13} />}
        </button>
      ) : (
        <span className={column.untitled ? "unseen" : undefined}>{title}</span>
      )}
      {column.note && <small title={column.note}>{column.note}</small>}
    </th>
  );
}
