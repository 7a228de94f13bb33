import { Input } from "@mantine/core";
import type { FocusEvent, ReactNode } from "react";
import { useFault } from "./code/useFault";
import classes from "./ExpressionInput.module.css";
import { LiveResult } from "./LiveResult";
import { type Code, isProgram, longestAssisted, type Scope } from "./settings";
import { useAttention } from "./useAttention";
import { useEditor } from "./useEditor";

export interface ExpressionInputProps {
  /** The accessible name. The caller draws the visible label, help and error. */
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** What `${...}` can see. Parameters are offered in every scope. */
  scope: Scope;
  /** Whose parameters are offered, and whose FlowFiles the result is tried on. */
  groupId: string;
  processorId?: string;
  placeholder?: string;
  invalid?: boolean;
  describedBy?: string;
  readOnly?: boolean;
  /** The value must be one expression that gives true or false. */
  condition?: boolean;
  code?: Code;
  /** What the server finds wrong with the code. The place that it names is marked. */
  problem?: string;
  /** Takes the place of submitting the form. */
  onEnter?: () => void;
}

/** A text field that grows with its lines, with completion, function help and the live result. */
export function ExpressionInput(props: ExpressionInputProps): ReactNode {
  const { label, value, onChange, scope, groupId, processorId, placeholder, invalid, describedBy, readOnly = false } = props;
  const attributes = {
    "aria-label": label,
    ...(placeholder && { "aria-placeholder": placeholder }),
    ...(invalid && { "aria-invalid": "true" as const }),
    ...(describedBy && { "aria-describedby": describedBy }),
  };
  const setup = { scope, groupId, processorId, readOnly, code: props.code, attributes: { ...attributes, tabindex: "0" } };
  const onEnter = () => {
    props.onEnter?.();
    return props.onEnter !== undefined;
  };
  const { host, view, summon } = useEditor(value, setup, { onChange, onEnter });
  useFault(view, props, props.problem);
  const [attended, attention] = useAttention();

  const takeOver = ({ currentTarget: { selectionStart, selectionEnd } }: FocusEvent<HTMLTextAreaElement>) => {
    const editor = summon();
    if (selectionStart !== selectionEnd) editor?.dispatch({ selection: { anchor: 0, head: editor.state.doc.length } });
    editor?.focus();
  };

  return (
    <div className={classes.root} data-program={isProgram(props) || undefined} {...attention}>
      <Input component="div" multiline error={invalid} withAria={false} classNames={{ input: classes.box }}>
        <div ref={host} />
        {!view && (
          <textarea
            className={classes.standIn}
            {...attributes}
            rows={1}
            value={value}
            readOnly={readOnly}
            onChange={(event) => onChange(event.target.value)}
            onFocus={takeOver}
          />
        )}
        {value === "" && <span className={classes.placeholder} data-text={placeholder} aria-hidden />}
      </Input>
      {view && attended && value.length <= longestAssisted && <LiveResult field={props} view={view} />}
    </div>
  );
}
