import type { UseQueryResult } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import { Refusal, revision } from "../api/client";
import { afterSending, type Conflict, changesOf, conflictsOf, type Edits, keepingMine, withEdit, withoutEdit } from "./draft";

interface Versioned {
  revision?: { version?: number } | null;
}

/** What `apply` hands to the call that saves. */
export interface Submission<Entity, Fields> {
  /** Only the fields that the user changed. */
  changes: Partial<Fields>;
  /** All fields: the changes over the newest saved values. */
  values: Fields;
  entity: Entity;
  revision: ReturnType<typeof revision>;
}

export interface FormDraft<Entity, Fields> {
  /** What the form shows: the user's changes over the server's values. */
  values: Fields;
  saved: Fields;
  changes: Partial<Fields>;
  dirty: boolean;
  set: <Field extends keyof Fields & string>(field: Field, value: Fields[Field]) => void;
  /** Gives a field the server's value again. */
  revert: (field: string) => void;
  keepMine: (field: string) => void;
  conflicts: Conflict[];
  /** It was deleted while the form was open. */
  gone: boolean;
  /** Saves with the newest revision, again if that was stale. It throws if a conflict is unsettled. */
  apply: <Result>(save: (submission: Submission<Entity, Fields>) => Promise<Result>) => Promise<Result>;
}

const maxAttempts = 5;
const noEdits: Edits = new Map();

function isStale(error: unknown): boolean {
  return error instanceof Refusal && error.message.includes("not the most up-to-date revision");
}

/**
 * Holds a form's changes over a read that has arrived. `fieldsOf` gives a flat record of JSON values,
 * each of which is merged as a whole. Declare it outside the component. `kept` holds changes that must outlive it.
 */
export function useDraft<Entity extends Versioned, Fields extends object>(
  read: Pick<UseQueryResult<Entity>, "error" | "refetch">,
  entity: Entity,
  fieldsOf: (entity: Entity) => Fields,
  kept?: [Edits, (change: (now: Edits) => Edits) => void],
): FormDraft<Entity, Fields> {
  const own = useState(noEdits);
  const [edits, setEdits] = kept ?? own;
  const [applying, setApplying] = useState(false);
  const recordOf = (each: Entity) => fieldsOf(each) as Fields & Record<string, unknown>;
  const saved = useMemo(() => fieldsOf(entity) as Fields & Record<string, unknown>, [entity, fieldsOf]);
  const changes = useMemo(() => changesOf(edits, saved) as Partial<Fields>, [edits, saved]);
  const values = useMemo(() => ({ ...saved, ...changes }), [saved, changes]);
  const set = useCallback(
    (field: string, value: unknown) => setEdits((now) => withEdit(now, saved, field, value)),
    [saved, setEdits],
  );

  async function saveNewest<Result>(save: (submission: Submission<Entity, Fields>) => Promise<Result>): Promise<Result> {
    let newest = entity;
    for (let attempt = 1; ; attempt++) {
      const theirs = recordOf(newest);
      if (conflictsOf(edits, theirs).length > 0) {
        throw new Error("Someone else has changed the same fields. Choose which values to keep, then apply again.");
      }
      const sent = changesOf(edits, theirs);
      try {
        const result = await save({
          changes: sent as Partial<Fields>,
          values: { ...theirs, ...sent },
          entity: newest,
          revision: revision(newest.revision?.version),
        });
        const after = recordOf((await read.refetch()).data ?? newest);
        setEdits((now) => afterSending(now, sent, after));
        return result;
      } catch (error) {
        if (!isStale(error) || attempt === maxAttempts) throw error;
        newest = (await read.refetch({ throwOnError: true })).data ?? newest;
      }
    }
  }

  return {
    values,
    saved,
    changes,
    dirty: Object.keys(changes).length > 0,
    set,
    revert: (field) => setEdits((now) => withoutEdit(now, field)),
    keepMine: (field) => setEdits((now) => keepingMine(now, saved, field)),
    // The user's own change can come back masked or tidied, which is no conflict.
    conflicts: applying ? [] : conflictsOf(edits, saved),
    gone: read.error instanceof Refusal && read.error.status === 404,
    apply: (save) => {
      setApplying(true);
      return saveNewest(save).finally(() => setApplying(false));
    },
  };
}
