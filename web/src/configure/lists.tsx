import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Form, OutlineItem } from "../api/schema";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { formatTime } from "../ui/format";
import { links } from "../ui/location";
import { levelOf, Mark } from "../ui/marks";
import classes from "./configure.module.css";
import { LeaveLink } from "./LeaveLink";
import { Standing } from "./Standing";

const userColumns: Column<OutlineItem>[] = [
  {
    title: "Component",
    value: (user) => user.path || user.id,
    cell: (user) => <LeaveLink to={links.component(user.id)}>{user.path || user.id}</LeaveLink>,
  },
  { title: "Type", value: (user) => user.type, width: 220 },
  {
    title: "State",
    value: (user) => user.state,
    cell: (user) => <Standing of={user} />,
    width: 120,
  },
  { title: "Problems", value: (user) => user.reasons?.join("; ") },
];

export function UsersTab({ form }: { form: Form }): ReactNode {
  return (
    <>
      <Text size="xs" c="dimmed" py="xs">
        What uses this service, directly or through another. Those that run are restarted when a change is applied.
      </Text>
      <DataTable
        label="Referencing components"
        rows={form.users}
        columns={userColumns}
        rowKey={(user) => user.id}
        empty="Nothing refers to this service."
      />
    </>
  );
}

export function BulletinsTab({ form }: { form: Form }): ReactNode {
  const bulletins = form.bulletins.flatMap(({ bulletin }) => bulletin ?? []).toSorted((a, b) => b.id - a.id);
  return (
    <div className={classes.rows}>
      {bulletins.length === 0 && <Empty>No bulletins in the last five minutes.</Empty>}
      {bulletins.map(({ id, level, timestampIso, message }) => (
        <div key={id} className={classes.bulletin}>
          <time>{formatTime(timestampIso)}</time>
          <Mark look={levelOf(level)} />
          <span className="user-text">{message}</span>
        </div>
      ))}
      <Text size="xs" ta="center" p="sm">
        <LeaveLink to={links.bulletins({ sourceId: form.component.id })}>All its bulletins</LeaveLink>
      </Text>
    </div>
  );
}
