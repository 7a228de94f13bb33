import { type DOMAttributes, useEffect, useMemo, useRef, useState } from "react";

interface SteadyRows<Row> {
  rows: readonly Row[];
  /** Rows would have moved, come or gone by now. */
  outdated: boolean;
  /** For the element around the rows. */
  handlers: DOMAttributes<HTMLElement>;
}

/**
 * Keeps rows in their places, with their newest values, while the pointer or the keyboard is on them.
 * A new `view` is the user's own doing, and shows at once. Without one, nothing is held.
 */
export function useSteadyRows<Row>(rows: readonly Row[], rowKey: (row: Row) => string | number, view?: string): SteadyRows<Row> {
  const [pointed, setPointed] = useState(false);
  const [focused, setFocused] = useState<Element>();
  const last = useRef({ rows, view });
  const steady = useMemo(() => {
    const before = last.current;
    // A row that is scrolled out of sight is removed, and loses the focus without an event.
    if (!(pointed || focused?.isConnected) || view === undefined || view !== before.view || before.rows.length === 0) {
      return { rows, outdated: false };
    }
    const newest = new Map(rows.map((row) => [rowKey(row), row]));
    return {
      rows: before.rows.map((row) => newest.get(rowKey(row)) ?? row),
      outdated: rows.length !== before.rows.length || rows.some((row, i) => rowKey(row) !== rowKey(before.rows[i] as Row)),
    };
  }, [rows, rowKey, view, pointed, focused]);
  useEffect(() => {
    last.current = { rows: steady.rows, view };
  });
  if (view === undefined) return { ...steady, handlers: {} };
  return {
    ...steady,
    handlers: {
      onPointerEnter: () => setPointed(true),
      onPointerLeave: () => setPointed(false),
      onFocus: ({ target }) => setFocused(target.matches(":focus-visible") ? target : undefined),
      onBlur: () => setFocused(undefined),
    },
  };
}
