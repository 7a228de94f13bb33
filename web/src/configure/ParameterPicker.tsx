import { Select } from "@mantine/core";
import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";

interface Props {
  /** The property's. */
  name: string;
  parameters: string[];
}

/** Resolves with the name of the chosen parameter. */
export function ParameterPicker({ name, parameters, onClose }: Props & Closable<string>): ReactNode {
  return (
    <Dialog title="Use a parameter" subtitle={name} size="small" onClose={() => onClose()}>
      <Select
        aria-label="Parameter"
        placeholder="Search parameters"
        data-autofocus
        searchable
        selectFirstOptionOnChange
        nothingFoundMessage="No parameter has that name"
        limit={200}
        data={parameters}
        onChange={(chosen) => chosen && onClose(chosen)}
      />
    </Dialog>
  );
}
