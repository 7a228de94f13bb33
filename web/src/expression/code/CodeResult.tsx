import type { EditorView } from "@codemirror/view";
import { useDebouncedValue } from "@mantine/hooks";
import { IconAlertCircle, IconEqual, IconInfoCircle } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { RecordSelection, RecordTrial } from "../../api/schema";
import { jsonOf } from "../../content/records/page";
import { formatCount } from "../../ui/format";
import { reasonOf } from "../../ui/notify";
import type { ExpressionInputProps } from "../ExpressionInput";
import classes from "../LiveResult.module.css";
import { SampleMenu } from "../SampleMenu";
import { isTyped, useSample } from "../sample";
import { trialOf } from "./trial";
import { useFault } from "./useFault";

/** The line under a path or a query that has the focus: what it selects in the sample, or the columns that it gives. */
export function CodeResult({ field, view }: { field: ExpressionInputProps; view: EditorView }): ReactNode {
  const { value, label, invalid, groupId, processorId, code } = field;
  const site = { groupId, processorId };
  const { sample, error: noSample } = useSample(site);
  const [text] = useDebouncedValue(value, 150);
  const { data, error, isPlaceholderData } = useQuery({
    ...trialOf({ ...site, code }, sample ?? "none", text),
    enabled: sample !== undefined && !invalid,
    placeholderData: keepPreviousData,
  });
  const empty = sample === "none" || (sample !== undefined && isTyped(sample) && sample.text === "");
  // An empty sample lacks every column, which is no fault of the query's.
  const mistake = invalid || (empty && code?.language === "sql") ? undefined : data?.error;
  const current = text === value && !isPlaceholderData;
  useFault(view, field, current ? mistake : undefined);

  // The caller of an invalid field says why under it.
  if (invalid) return null;
  const refusal = error ?? noSample ?? mistake;
  const unreadable = data?.unreadable && `The sample cannot be read: ${data.unreadable}`;
  const note = empty ? "Choose or type a sample to see its fields and the result." : unreadable;
  const Icon = refusal ? IconAlertCircle : note ? IconInfoCircle : IconEqual;
  return (
    <div className={classes.line} data-failed={refusal ? true : undefined} data-wraps tabIndex={-1}>
      <Icon size={14} className={classes.icon} />
      <div className={classes.outcome} role="status" aria-label={`Result of ${label}`} aria-busy={!current && !refusal}>
        {refusal ? reasonOf(refusal) : note ? <span className={classes.note}>{note}</span> : data && <Outcome trial={data} />}
      </div>
      <SampleMenu site={site} lead="on" compact refocus={() => view.focus()} />
    </div>
  );
}

function selectionText({ values, count }: RecordSelection): string {
  const more = count > values.length ? ` and ${formatCount(count - values.length)} more` : "";
  return count === 0 ? "nothing" : values.map(jsonOf).join(", ") + more;
}

function Outcome({ trial: { result, selected } }: { trial: RecordTrial }): ReactNode {
  const parts = result
    ? result.fields.filter(({ depth }) => depth === 0).map(({ name, type }) => ({ text: name, after: type, before: "" }))
    : selected?.map((selection, at) => ({ before: `${at + 1}:`, text: selectionText(selection), after: "" }));
  if (!parts) return <span className={classes.note}>The sample has no records.</span>;
  return parts.slice(0, 200).map(({ before, text, after }, at) => (
    <span key={at} className={classes.part}>
      <span className={classes.note}>{before}</span> <samp className={classes.value}>{text}</samp>{" "}
      <span className={classes.note}>{after}</span>{" "}
    </span>
  ));
}
