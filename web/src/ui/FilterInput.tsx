import { CloseButton, TextInput, type TextInputProps } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import type { ReactNode } from "react";

type Props = Omit<TextInputProps, "value" | "onChange"> & { value: string; onChange: (text: string) => void };

/** The box above a list that narrows it. Its placeholder is its name, unless it has a label. */
export function FilterInput({ onChange, ...props }: Props): ReactNode {
  return (
    <TextInput
      aria-label={props.label ? undefined : props.placeholder}
      leftSection={<IconSearch size={15} />}
      rightSection={props.value && <CloseButton size="sm" aria-label="Clear the filter" onClick={() => onChange("")} />}
      flex="0 1 320px"
      onChange={({ target }) => onChange(target.value)}
      {...props}
    />
  );
}

/** Returns a test of whether some texts, between them, have each word of a filter. */
export function matcherOf(filter: string): (...texts: (string | undefined)[]) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => {
    const all = words.length > 0 ? texts.join(" ").toLowerCase() : "";
    return words.every((word) => all.includes(word));
  };
}
