import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { IconGitMerge, IconTrash } from "@tabler/icons-react";
import type { ReactNode } from "react";
import classes from "./Conflicts.module.css";
import type { FormDraft } from "./useDraft";

interface Props {
  draft: Pick<FormDraft<unknown, unknown>, "conflicts" | "gone" | "keepMine" | "revert">;
  /** What the form edits, such as "processor". */
  noun: string;
  labelOf: (field: string) => string;
  /** Words a value that is not plain, such as an id or a secret. Undefined leaves it to the usual wording. */
  textOf?: (field: string, value: unknown) => string | undefined;
}

function plainly(value: unknown): string {
  if (value === null || value === undefined) return "No value";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value)) return value.map(plainly).join(", ") || "None";
  return typeof value === "object" ? JSON.stringify(value) : String(value) || "Empty string";
}

/** Goes at the top of a form. It says what others did to the thing being edited, and lets the user settle it. */
export function Conflicts({ draft, noun, labelOf, textOf }: Props): ReactNode {
  if (draft.gone) {
    return (
      <Alert color="yellow" p="sm" flex="none" icon={<IconTrash size={18} />}>
        This {noun} has been deleted. What you typed is kept here, and can be applied if the deletion is undone.
      </Alert>
    );
  }
  if (draft.conflicts.length === 0) return null;
  return (
    <Alert color="yellow" p="sm" flex="none" icon={<IconGitMerge size={18} />}>
      <Text size="sm" fw={600}>
        Someone else changed this {noun} while you were editing
      </Text>
      <Stack gap="xs" mt={6} className={classes.list}>
        {draft.conflicts.map(({ field, mine, theirs }) => (
          <fieldset key={field} className={classes.conflict}>
            <legend className="user-text">{labelOf(field)}</legend>
            <Side whose="Theirs" text={textOf?.(field, theirs) ?? plainly(theirs)} onKeep={() => draft.revert(field)} />
            <Side whose="Mine" text={textOf?.(field, mine) ?? plainly(mine)} onKeep={() => draft.keepMine(field)} />
          </fieldset>
        ))}
      </Stack>
    </Alert>
  );
}

function Side({ whose, text, onKeep }: { whose: string; text: string; onKeep: () => void }): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap" align="flex-start" className={classes.side}>
      <div className={`user-text ${classes.value}`}>{text}</div>
      <Button size="compact-xs" variant="default" flex="none" onClick={onKeep}>
        Keep {whose.toLowerCase()}
      </Button>
    </Group>
  );
}
