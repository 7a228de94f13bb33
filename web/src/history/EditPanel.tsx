import { Anchor, Button, Group, Text } from "@mantine/core";
import { IconArrowBackUp, IconArrowForwardUp, IconRestore } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useRead } from "../api/reads";
import type { Edit } from "../api/schema";
import { SidePanel } from "../ui/Beside";
import { showDialog } from "../ui/dialogs";
import { formatTime } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { go, links } from "../ui/location";
import { Changes } from "./Changes";
import { RestoreDialog } from "./RestoreDialog";
import { UndoDialog } from "./UndoDialog";

export function summaryOf({ summary }: Edit): string {
  return summary || "A change to components that you may not read";
}

interface Props {
  number: string;
  /** The component whose change is listed first. */
  first: string | undefined;
  linkTo: (edit?: number) => string;
}

export function EditPanel({ number, first, linkTo }: Props): ReactNode {
  const read = useRead("GET /runnel-api/edits/{number}", { number });
  const edit = read.data;
  const mention = (words: string, other: number | undefined) =>
    other && (
      <Text size="sm">
        {words}{" "}
        <Anchor inherit underline="always" href={linkTo(other)}>
          edit {other}
        </Anchor>
        .
      </Text>
    );
  return (
    <SidePanel
      label="Edit"
      title={edit ? summaryOf(edit) : `Edit ${number}`}
      subtitle={edit && `Edit ${number} · ${edit.user} · ${formatTime(edit.time)}`}
      onClose={() => go(linkTo(), { replace: true })}
    >
      <Loaded read={read}>
        {(edit) => (
          <>
            <Group gap="xs">
              {edit.kind !== "operation" && !edit.revertedBy && (
                <Button
                  size="xs"
                  leftSection={edit.kind === "undo" ? <IconArrowForwardUp size={14} /> : <IconArrowBackUp size={14} />}
                  onClick={() => showDialog(UndoDialog, { edit })}
                >
                  {edit.kind === "undo" ? "Redo" : "Undo this edit"}
                </Button>
              )}
              <Button
                variant="default"
                size="xs"
                leftSection={<IconRestore size={14} />}
                onClick={() => showDialog(RestoreDialog, { edit })}
              >
                Restore to here
              </Button>
            </Group>
            {mention("It undid", edit.reverts)}
            {mention("It was undone by", edit.revertedBy)}
            {edit.kind === "operation" ? (
              <Text size="sm" c="dimmed">
                An operation leaves the flow's definition alone, and cannot be undone.
              </Text>
            ) : (
              <Changes
                changes={edit.changes.toSorted((a, b) => Number(b.id === first) - Number(a.id === first))}
                linkTo={({ id, op }) => (op === "removed" ? links.history({ sourceId: id }) : links.component(id))}
              />
            )}
          </>
        )}
      </Loaded>
    </SidePanel>
  );
}
