import { Select } from "@mantine/core";
import type { ReactNode } from "react";
import { type Form, inputOf, type TextField } from "./form";

/** The values of a setting, each with its name and what it does. */
export type Choices = Record<string, [name: string, effect?: string]>;

interface Props<Fields> {
  form: Form<Fields>;
  field: TextField<Fields>;
  choices: Choices;
  disabled?: boolean;
}

/** A setting with a few values, which explains the chosen one. */
export function Choice<Fields>({ form, field, choices, disabled }: Props<Fields>): ReactNode {
  const input = inputOf(form, field);
  return (
    <Select
      {...input}
      disabled={disabled}
      data={Object.entries(choices).map(([value, [label]]) => ({ value, label }))}
      description={choices[input.value]?.[1]}
      inputWrapperOrder={["label", "input", "description"]}
      onChange={(value) => value && input.onChange(value)}
    />
  );
}
