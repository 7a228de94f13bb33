import { CloseButton, TextInput, type TextInputProps } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import type { ReactNode } from "react";

type Props = Omit<TextInputProps, "label" | "value" | "onChange"> & {
  /** Such as "Filter services". */
  label: string;
  value: string;
  onChange: (text: string) => void;
};

/** Narrows a list as the user types. */
export function FilterBox({ label, value, onChange, ...rest }: Props): ReactNode {
  return (
    <TextInput
      aria-label={label}
      placeholder={label}
      autoComplete="off"
      w={260}
      leftSection={<IconSearch size={15} />}
      rightSection={value && <CloseButton size="sm" aria-label="Clear the filter" onClick={() => onChange("")} />}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
      {...rest}
    />
  );
}

/** Whether each word of a filter is in one of the texts, in any case. */
export function passes(filter: string, ...texts: (string | null | undefined)[]): boolean {
  const words = filter.toLowerCase().match(/\S+/g) ?? [];
  return words.every((word) => texts.some((text) => text?.toLowerCase().includes(word)));
}
