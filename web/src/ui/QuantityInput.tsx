import { Autocomplete, type AutocompleteProps, TextInput, type TextInputProps } from "@mantine/core";
import type { KeyboardEvent, ReactNode } from "react";

const units = {
  duration: ["ms", "sec", "min", "hours", "days"],
  "data size": ["B", "KB", "MB", "GB", "TB"],
};

const steps: Record<string, bigint> = { ArrowUp: 1n, ArrowDown: -1n };

type Props = Omit<AutocompleteProps & TextInputProps, "value" | "onChange"> & {
  kind: keyof typeof units | "whole number";
  value: string;
  onChange: (value: string) => void;
};

/** A number that the arrow keys step, or one whose units are offered. It takes any text, such as a #{parameter}. */
export function QuantityInput({ kind, value, onChange, ...rest }: Props): ReactNode {
  if (kind === "whole number") {
    const step = (event: KeyboardEvent) => {
      const [by, from] = [steps[event.key], value || rest.placeholder || ""];
      if (by === undefined || rest.readOnly || !/^-?\d+$/.test(from)) return;
      event.preventDefault();
      onChange(String(BigInt(from) + by));
    };
    return (
      <TextInput {...rest} autoComplete="off" value={value} onChange={(event) => onChange(event.target.value)} onKeyDown={step} />
    );
  }
  const [, number, begun = ""] = /^([\d.]+) ?([a-z]*)$/i.exec(value) ?? [];
  const offers = units[kind]
    .filter((unit) => number && unit.toLowerCase().startsWith(begun.toLowerCase()))
    .map((unit) => `${number} ${unit}`)
    .filter((offer) => offer !== value);
  return (
    <Autocomplete
      {...rest}
      data={offers}
      filter={({ options }) => options}
      // A list that is open, though empty, would take the Escape that is meant for the dialog.
      dropdownOpened={offers.length > 0 ? undefined : false}
      comboboxProps={{ shadow: "md" }}
      value={value}
      onChange={onChange}
    />
  );
}
