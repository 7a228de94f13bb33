import { List } from "@mantine/core";
import { call, Refusal } from "../api/client";
import type { HeldQueue } from "../api/schema";
import { select } from "../canvas/store";
import { drop } from "../queue/drop";
import { confirm } from "../ui/confirm";
import { formatBytes, plural } from "../ui/format";
import { edit } from "./edit";
import type { Scene } from "./scene";
import { noteUndoable } from "./undoing";

const mostListed = 8;

/** Deletes with no question, since that can be undone. Queued data cannot be brought back, so for that it asks. */
export async function deleteSelection({ drawing: { id }, ids, subject }: Scene): Promise<void> {
  const remove = async () => {
    const change = await edit(() =>
      call("POST /runnel-api/process-groups/{id}/delete", { id, query: { allowInvalid: true }, body: { ids } }),
    );
    select([]);
    noteUndoable(`Deleted ${subject?.name ?? plural(ids.length, "component")}.`, change);
  };
  try {
    await remove();
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 409)) throw error;
    const { queues } = await call("POST /runnel-api/process-groups/{id}/held-queues", { id, body: { ids } });
    if (queues.length === 0) throw error;
    await offerToEmpty(queues, remove);
  }
}

function offerToEmpty(queues: HeldQueue[], remove: () => Promise<void>): Promise<unknown> {
  return confirm({
    title: queues.length === 1 ? "A queue holds data" : `${plural(queues.length, "queue")} hold data`,
    verb: "Empty and delete",
    danger: true,
    message: (
      <>
        The deletion can be undone, but FlowFiles that are dropped do not come back.
        <List size="sm" mt="xs">
          {queues.slice(0, mostListed).map(({ id, path, count, bytes }) => (
            <List.Item key={id}>{`${path}: ${plural(count, "FlowFile")}, ${formatBytes(bytes)}`}</List.Item>
          ))}
          {queues.length > mostListed && <List.Item>and {plural(queues.length - mostListed, "other queue")}</List.Item>}
        </List>
      </>
    ),
    act: async () => {
      for (const { id } of queues) await drop({ kind: "connection", id });
      await remove();
    },
  });
}
