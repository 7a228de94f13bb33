import { Progress, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { ComponentValidationResultEntity, ParameterContextEntity, ParameterContextUpdateRequest } from "../api/schema";
import { isActive } from "../services/references";
import lists from "../services/services.module.css";
import { Subheading, Users } from "../services/Users";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { formatCount } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { reportDone, reportFailure } from "../ui/notify";
import { useAction } from "../ui/useAction";
import type { FormDraft } from "../ui/useDraft";
import { type ContextFields, contextRequest, type Row, settingOf, userOf } from "./changes";
import classes from "./parameters.module.css";
import { tryChange, updateContext } from "./update";
import { Value } from "./Value";

interface Props {
  id: string;
  draft: FormDraft<ParameterContextEntity, ContextFields>;
  /** The parameters that change. */
  rows: Row[];
  /** The context's other changes, in words. */
  others: [label: string, value: string][];
}

const maxListed = 100;

/** Shows what a context's changes would restart or break, then applies them and follows the restarts. */
export function ApplyDialog({ id, draft, rows, others, onClose }: Props & Closable): ReactNode {
  // The key is the dialog's own, since the changes can hold secrets.
  const trial = useQuery({ queryKey: [useId()], queryFn: () => tryChange(id, contextRequest(id, draft.changes)), gcTime: 0 });
  const [progress, setProgress] = useState<ParameterContextUpdateRequest>();
  const onShow = useRef(true);
  useEffect(() => {
    onShow.current = true;
    return () => {
      onShow.current = false;
    };
  }, []);
  const apply = useAction(async () => {
    try {
      const { failureReason } = await draft.apply(({ changes, revision }) =>
        updateContext(id, { revision, component: contextRequest(id, changes) }, setProgress),
      );
      if (failureReason) reportFailure("Restarting", failureReason);
      else if (!onShow.current) reportDone(`The changes to ${draft.saved.name} are applied.`);
      onClose();
    } catch (error) {
      if (!onShow.current) reportFailure("Applying the changes", error);
      throw error;
    }
  });
  const halts = trial.data?.some((result) => breaks(result) && isActive(result.component?.state));
  return (
    <Dialog
      title="Apply changes"
      subtitle={draft.saved.name}
      error={apply.error}
      submit={apply.busy ? undefined : { label: "Apply", run: apply.run, disabled: !trial.data || halts }}
      footer={
        apply.busy ? (
          <div style={{ flex: 1 }} role="status">
            <Text size="sm" mb={4}>
              {progress?.state ?? "Starting"}. This goes on if you close the dialog.
            </Text>
            <Progress aria-label="Progress" value={progress?.percentCompleted ?? 0} />
          </div>
        ) : (
          halts && (
            <Text size="xs" c="dimmed">
              What runs cannot be made invalid. Correct the change, or stop it first.
            </Text>
          )
        )
      }
      onClose={onClose}
    >
      <Subheading>Changes</Subheading>
      <ul className={lists.list} aria-label="Changes" tabIndex={-1} style={{ outline: 0 }} data-autofocus>
        {others.map(([label, value]) => (
          <li key={label}>
            <b>{label}</b>: {value}
          </li>
        ))}
        {rows.slice(0, maxListed).map((row) => (
          <Change key={row.name} row={row} />
        ))}
        {rows.length > maxListed && <li>And {formatCount(rows.length - maxListed)} more</li>}
      </ul>
      <Loaded read={trial}>{(results) => <Effects results={results} />}</Loaded>
    </Dialog>
  );
}

function Change({ row: { name, change, live, setting } }: { row: Row }): ReactNode {
  return (
    <li>
      <b>{name}</b> <span className={classes.change}>{change}</span>
      {change !== "Deleted" && (
        <div>
          {live && (
            <>
              <Value setting={settingOf(live)} limit={200} />
              {" → "}
            </>
          )}
          <Value setting={setting} limit={200} />
        </div>
      )}
    </li>
  );
}

function breaks({ component }: ComponentValidationResultEntity): boolean {
  return component?.currentlyValid === true && !component.resultsValid;
}

function Effects({ results }: { results: ComponentValidationResultEntity[] }): ReactNode {
  const after = (result: ComponentValidationResultEntity) => ({
    ...userOf(result),
    problems: result.component?.resultantValidationErrors ?? [],
  });
  const sound = results.filter((result) => !breaks(result)).map(after);
  return (
    <>
      <Users title="Would become invalid" users={results.filter(breaks).map(after)} plain withProblems />
      <Users
        title="Will restart"
        users={sound.filter((user) => isActive(user.state))}
        empty={results.some(breaks) ? undefined : "Nothing that runs is affected."}
        plain
      />
      <Users title="Will see the change when started" users={sound.filter((user) => !isActive(user.state))} plain />
    </>
  );
}
