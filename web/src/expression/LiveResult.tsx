import type { EditorView } from "@codemirror/view";
import { useDebouncedValue } from "@mantine/hooks";
import { IconAlertCircle, IconEqual, IconInfoCircle } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import type { ExpressionError } from "../api/schema";
import { reasonOf } from "../ui/notify";
import { CodeResult } from "./code/CodeResult";
import { canTry } from "./code/trial";
import type { ExpressionInputProps } from "./ExpressionInput";
import { type Evaluated, evaluationOf } from "./evaluation";
import classes from "./LiveResult.module.css";
import { markMistake } from "./marks";
import { SampleMenu } from "./SampleMenu";
import { useSample } from "./sample";
import { errorRange, read } from "./syntax";

interface Props {
  field: ExpressionInputProps;
  view: EditorView;
}

const longestShown = 5000;

/** The line under a field that has the focus. It is there only if the text has something to work out. */
export function LiveResult(props: Props): ReactNode {
  const { value, scope, condition } = props.field;
  if (canTry(props.field) && props.field.code?.language !== "jolt" && value.trim() !== "") return <CodeResult {...props} />;
  if (read(value, scope !== "none").tokens.length > 0 || (condition && value.trim() !== "")) return <Result {...props} />;
  if (scope !== "none" || read(value, true).tokens.length === 0) return null;
  return (
    <div className={classes.line} role="status">
      <IconInfoCircle size={14} className={classes.icon} />
      <span className={classes.note}>Expressions are not evaluated here, so this stays as it is typed.</span>
    </div>
  );
}

function Result({ field, view }: Props): ReactNode {
  const { value, scope, condition, groupId, processorId, readOnly, label, invalid } = field;
  const isCode = field.code !== undefined;
  const site = { groupId, processorId, readOnly };
  const sampling = useSample(scope === "attributes" ? site : { groupId });
  const [settled] = useDebouncedValue(value, 150);
  // A rule ignores the blanks around a condition.
  const text = condition ? settled.trim() : settled;
  const as = scope === "none" ? "text" : condition ? "condition" : undefined;
  const sample = scope === "attributes" ? sampling.sample : "none";
  const { data, error, isPlaceholderData } = useQuery(evaluationOf(site, { text, as, sample }, "field"));
  const current = settled === value && !isPlaceholderData ? data : undefined;

  useEffect(() => {
    // A fault of the code keeps its mark.
    if (!current || (isCode && !current.error)) return;
    const { line = 1, column } = current.error ?? {};
    const range = column === undefined ? undefined : errorRange(current.text, line, column);
    const shift = view.state.doc.toString().indexOf(current.text);
    if (shift >= 0) view.dispatch({ effects: markMistake.of(range && { from: range.from + shift, to: range.to + shift }) });
  }, [view, current, isCode]);

  const strip = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!current) return;
    const reveal = () => strip.current?.scrollIntoView({ block: "nearest" });
    // Text must not move under a pointer that is selecting it.
    if (!document.querySelector(":active")) return void reveal();
    addEventListener("click", reveal, { once: true });
    return () => removeEventListener("click", reveal);
  }, [current]);

  // The caller of an invalid field says why under it, in the same words.
  if (invalid && data?.error?.syntax) return null;
  const refusal = error ?? sampling.error;
  const failure = refusal ? reasonOf(refusal) : data?.error && describe(data.error);
  const Icon = failure ? IconAlertCircle : IconEqual;
  return (
    // A press on the line gives it the focus, so that it stays while its text is selected.
    <div ref={strip} className={classes.line} data-failed={failure ? true : undefined} tabIndex={-1}>
      <Icon size={14} className={classes.icon} />
      <div className={classes.outcome} role="status" aria-label={`Result of ${label}`} aria-busy={!current && !refusal}>
        {failure ?? (data && <Value evaluated={data} />)}
      </div>
      {scope === "attributes" && <SampleMenu site={site} lead="on" compact refocus={() => view.focus()} />}
    </div>
  );
}

function describe({ message, line = 1, column, function: name }: ExpressionError): string {
  const place = column === undefined ? "" : `${line > 1 ? `line ${line}, ` : ""}column ${column}: `;
  return reasonOf(`${place}${name ? `${name}: ` : ""}${message}`);
}

function Value({ evaluated: { value = "", truncated } }: { evaluated: Evaluated }): ReactNode {
  if (value === "") return <span className={classes.note}>Empty text</span>;
  return (
    <>
      <samp className={classes.value} data-padded={value !== value.trim() || undefined}>
        {value.slice(0, longestShown)}
      </samp>
      {(truncated || value.length > longestShown) && <span className={classes.note}> … and more</span>}
    </>
  );
}
