import { Textarea } from "@mantine/core";
import type { KeyboardEvent, ReactNode } from "react";
import classes from "./parameters.module.css";

interface Props {
  value: string;
  sensitive: boolean;
  /** Says what leaving it blank means. */
  placeholder: string;
  autofocus: boolean;
  onChange: (value: string) => void;
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const { key, shiftKey, ctrlKey, metaKey, nativeEvent, currentTarget } = event;
  if (key !== "Enter" || shiftKey || ctrlKey || metaKey || nativeEvent.isComposing) return;
  event.preventDefault();
  currentTarget.form?.requestSubmit();
}

export function ValueInput({ value, sensitive, placeholder, autofocus, onChange }: Props): ReactNode {
  return (
    <Textarea
      label="Value"
      description={`${value === value.trim() ? "" : "It begins or ends with white space. "}Shift+Enter starts a new line.`}
      inputWrapperOrder={["label", "input", "description"]}
      classNames={{ input: sensitive ? `${classes.code} ${classes.secret}` : classes.code }}
      autosize
      minRows={2}
      maxRows={12}
      spellCheck={false}
      autoComplete="off"
      data-autofocus={autofocus || undefined}
      placeholder={placeholder}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
      onKeyDown={submitOnEnter}
    />
  );
}
