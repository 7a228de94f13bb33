import { Text } from "@mantine/core";
import type { QueueMatch } from "../api/schema";
import { RowLink } from "../ui/Beside";
import type { Column } from "../ui/DataTable";
import { formatBytes, formatCount, formatDuration } from "../ui/format";
import { withQuery } from "../ui/location";

/** The columns of a listing. `attributes` are those that its rows have the values of. */
export function columnsOf(attributes: string[], anyPenalized: boolean, wide: boolean): Column<QueueMatch>[] {
  const chosen = attributes.map(
    (name, index): Column<QueueMatch> => ({
      // Titles must differ, and an attribute can be called "Size".
      title: `${name}\u2060`,
      width: wide ? 160 : 104,
      value: ({ values }) => values[index] ?? undefined,
    }),
  );
  const penalized: Column<QueueMatch> = {
    title: "Penalized",
    width: 104,
    numeric: true,
    value: (row) => row.penaltyExpiresIn,
    cell: (row) => (row.penalized ? formatDuration(row.penaltyExpiresIn) : "No"),
  };
  return [
    { title: "Position", width: 84, value: (row) => row.position, cell: (row) => formatCount(row.position) },
    {
      title: "Filename",
      value: (row) => row.filename,
      cell: (row) => (
        <RowLink to={withQuery({ flowFile: row.uuid })}>
          <span title={row.filename}>{row.filename.trim() || "No name"}</span>
        </RowLink>
      ),
    },
    ...chosen,
    ...(anyPenalized ? [penalized] : []),
    { title: "Size", width: 84, numeric: true, value: (row) => row.size, cell: (row) => formatBytes(row.size) },
    {
      title: "Queued",
      width: 104,
      numeric: true,
      value: (row) => row.queuedDuration,
      cell: (row) => formatDuration(row.queuedDuration),
    },
    {
      title: "Lineage",
      width: 104,
      numeric: true,
      value: (row) => row.lineageDuration,
      cell: (row) => formatDuration(row.lineageDuration),
    },
    {
      title: "UUID",
      width: wide ? 290 : 104,
      value: (row) => row.uuid,
      cell: (row) => (
        <Text span size="xs" ff="monospace" c="dimmed" title={row.uuid}>
          {row.uuid}
        </Text>
      ),
    },
  ];
}
