import { Textarea, TextInput, type TextInputProps } from "@mantine/core";
import type { ReactNode } from "react";
import { type Form, inputOf, type TextField } from "./form";

interface Props<Fields> extends Omit<TextInputProps, "form"> {
  form: Form<Fields>;
  field: TextField<Fields>;
}

/** A line of text. Its help goes below, so that fields side by side line up. */
export function Field<Fields>({ form, field, ...rest }: Props<Fields>): ReactNode {
  return (
    <TextInput {...inputOf(form, field)} inputWrapperOrder={["label", "input", "description"]} autoComplete="off" {...rest} />
  );
}

export function Comments<Fields>({ form, field }: Pick<Props<Fields>, "form" | "field">): ReactNode {
  return <Textarea {...inputOf(form, field)} autosize minRows={2} maxRows={10} />;
}
