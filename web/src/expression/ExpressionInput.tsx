import { Textarea } from "@mantine/core";
import type { ReactNode } from "react";

export interface ExpressionInputProps {
  /** The accessible name. The caller draws the visible label, help and error. */
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** What `${...}` can see. Parameters are offered in every scope. */
  scope: "none" | "environment" | "attributes";
  /** Whose parameters are offered, and whose FlowFiles the result is tried on. */
  groupId: string;
  processorId?: string;
  placeholder?: string;
  invalid?: boolean;
  describedBy?: string;
  readOnly?: boolean;
}

/** A text field that grows with its lines, with completion, function help and the live result. UNBUILT */
export function ExpressionInput({ label, value, onChange, placeholder }: ExpressionInputProps): ReactNode {
  return (
    <Textarea
      aria-label={label}
      autosize
      value={value}
      placeholder={placeholder}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
