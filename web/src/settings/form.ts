import type { ChangeEvent } from "react";
import { Refusal } from "../api/client";

/** What the fields of a dialog read and change. Fields are named as the server names them. */
export interface Form<Fields> {
  values: Fields;
  set: <Field extends keyof Fields & string>(field: Field, value: Fields[Field]) => void;
  labels: Record<keyof Fields, string>;
  /** The field that the server last refused. */
  refused?: string;
}

export type TextField<Fields> = { [Field in keyof Fields]: Fields[Field] extends string ? Field : never }[keyof Fields] & string;

interface InputProps {
  label: string;
  value: string;
  error: boolean;
  onChange: (change: string | ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => void;
}

/** Ties an input to a field that holds text. */
export function inputOf<Fields>({ values, set, labels, refused }: Form<Fields>, field: TextField<Fields>): InputProps {
  return {
    label: labels[field],
    value: values[field] as string,
    error: refused === field,
    onChange: (change) => set(field, (typeof change === "string" ? change : change.currentTarget.value) as Fields[typeof field]),
  };
}

/** Reads a count that was typed, if it was changed. */
export function wholeNumber(field: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const digits = text.trim();
  if (!/^(\d+|\d{1,3}(,\d{3})+)$/.test(digits)) throw new Refusal(400, `${field} must be a whole number`);
  return Math.min(Number(digits.replaceAll(",", "")), Number.MAX_SAFE_INTEGER);
}

/** Finds the field that a refusal begins with, and calls it by its label. */
export function explained(error: unknown, labels: Record<string, string>): { error: unknown; refused?: string } {
  const field = error instanceof Refusal ? /^\w+/.exec(error.message)?.[0] : undefined;
  if (!(error instanceof Refusal) || !field || !Object.hasOwn(labels, field)) return { error };
  return { error: labels[field] + error.message.slice(field.length), refused: field };
}
