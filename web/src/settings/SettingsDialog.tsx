import { Button, Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { LiveChange, Permissions, Revision } from "../api/schema";
import { Conflicts } from "../ui/Conflicts";
import { Dialog, type DialogProps } from "../ui/Dialog";
import { haltingReason, reportResumption } from "../ui/liveChange";
import { Opening } from "../ui/Opening";
import { useAction } from "../ui/useAction";
import { type Submission, useDraft } from "../ui/useDraft";
import { explained, type Form } from "./form";
import classes from "./settings.module.css";

interface Settable {
  revision?: Revision;
  permissions?: Permissions;
}

interface Props<Entity, Fields> extends Pick<DialogProps, "size" | "subtitle" | "footer" | "onClose"> {
  /** What is configured, such as "connection". */
  noun: string;
  read: UseQueryResult<Entity>;
  fieldsOf: (entity: Entity) => Fields;
  labels: Record<keyof Fields, string>;
  /** Words a value that is not plain, in a conflict. */
  textOf?: (field: string, value: unknown) => string | undefined;
  /** Says why the values cannot be applied yet. */
  lack?: (values: Fields) => string | undefined;
  save: (submission: Submission<Entity, Fields>, query: { allowInvalid: boolean }) => Promise<LiveChange | undefined>;
  children: (form: Form<Fields>, entity: Entity) => ReactNode;
}

/** A form over a component's live settings, which applies them while the flow runs. */
export function SettingsDialog<Entity extends Settable, Fields extends object>(props: Props<Entity, Fields>): ReactNode {
  const { read, onClose } = props;
  return read.data ? <Editor {...props} entity={read.data} /> : <Opening error={read.error} onClose={onClose} />;
}

function Editor<Entity extends Settable, Fields extends object>(props: Props<Entity, Fields> & { entity: Entity }): ReactNode {
  const { noun, read, entity, labels, onClose } = props;
  const draft = useDraft(read, entity, props.fieldsOf);
  const apply = useAction(async (allowInvalid: boolean) => {
    const change = draft.dirty ? await draft.apply((submission) => props.save(submission, { allowInvalid })) : undefined;
    if (change) reportResumption(change);
    onClose();
  });
  const halting = haltingReason(apply.error);
  const { error, refused } = explained(apply.error, labels);
  const readOnly = !entity.permissions?.canWrite;
  const lack = readOnly ? `You may not change this ${noun}.` : props.lack?.(draft.values);
  return (
    <Dialog
      title={`Configure ${noun}`}
      subtitle={props.subtitle}
      size={props.size}
      dirty={draft.dirty}
      error={halting ?? error ?? (draft.gone ? undefined : read.error)}
      submit={{ label: "Apply", run: () => apply.run(false), busy: apply.busy, disabled: draft.gone || Boolean(lack) }}
      footer={
        lack ? (
          <Text size="xs" c="dimmed">
            {lack}
          </Text>
        ) : halting ? (
          <Button variant="default" onClick={() => apply.run(true)}>
            Apply anyway
          </Button>
        ) : (
          props.footer
        )
      }
      onClose={onClose}
    >
      <Conflicts draft={draft} noun={noun} labelOf={(field) => labels[field as keyof Fields]} textOf={props.textOf} />
      <fieldset disabled={readOnly} className={classes.fields}>
        {props.children({ values: draft.values, set: draft.set, labels, refused }, entity)}
      </fieldset>
    </Dialog>
  );
}
