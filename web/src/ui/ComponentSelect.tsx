import { Select, type SelectProps } from "@mantine/core";
import { type ReactNode, useMemo } from "react";
import type { Kind } from "../api/kinds";
import { useRead } from "../api/reads";

type Props = Pick<SelectProps, "label" | "aria-label" | "placeholder" | "description" | "flex" | "maw"> & {
  /** An id. It need not be in the flow any more. */
  value: string | undefined;
  kinds: readonly Kind[];
  onChange: (id: string | undefined) => void;
};

/** Chooses a component of the flow, or none, by its path. */
export function ComponentSelect({ value, kinds, onChange, ...props }: Props): ReactNode {
  const { data, error } = useRead("GET /runnel-api/outline", {});
  const options = useMemo(() => {
    const known = (data?.components ?? [])
      .filter(({ id, kind }) => id === value || kinds.includes(kind as Kind))
      .map(({ id, path, name }) => ({ value: id, label: path || name || id }));
    return !value || known.some((option) => option.value === value) ? known : [{ value, label: value }, ...known];
  }, [data, kinds, value]);
  return (
    <Select
      searchable
      clearable
      selectFirstOptionOnChange
      clearButtonProps={{ "aria-label": `Clear ${props.label ?? props["aria-label"]}`, "aria-hidden": false, tabIndex: 0 }}
      limit={100}
      nothingFoundMessage={error?.message ?? "No component matches."}
      comboboxProps={{ width: 420, position: "bottom-start" }}
      data={options}
      value={value ?? null}
      onChange={(id) => onChange(id ?? undefined)}
      {...props}
    />
  );
}
