import { Button, Checkbox, Group, Text, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Descriptor } from "../api/schema";
import classes from "./configure.module.css";

interface Props {
  /** Its name says what the name of such a property stands for, and its description what the value does. */
  descriptor: Descriptor;
  isTaken: (name: string) => boolean;
  onAdd: (name: string, sensitive: boolean) => void;
}

export function AddProperty({ descriptor, isTaken, onAdd }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const [sensitive, setSensitive] = useState(false);
  const name = typed.trim();
  const taken = isTaken(name);
  const add = () => {
    if (!name || taken) return;
    onAdd(name, sensitive);
    setTyped("");
    setSensitive(false);
  };
  return (
    <div className={classes.add}>
      <Group gap="xs" align="flex-start" wrap="nowrap">
        <TextInput
          aria-label="Name of a new property"
          placeholder={descriptor.name ? `New property: ${descriptor.name}` : "New property"}
          flex={1}
          size="xs"
          value={typed}
          error={taken && "There is a property of this name already."}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || (!name && (event.ctrlKey || event.metaKey))) return;
            event.preventDefault();
            add();
          }}
        />
        {descriptor.mayBeSensitive && (
          <Checkbox
            label="Sensitive"
            size="xs"
            mt={7}
            checked={sensitive}
            onChange={(event) => setSensitive(event.target.checked)}
          />
        )}
        <Button size="xs" variant="default" leftSection={<IconPlus size={14} />} disabled={!name || taken} onClick={add}>
          Add property
        </Button>
      </Group>
      {descriptor.description && (
        <Text size="xs" c="dimmed" mt={4}>
          <b>Value.</b> {descriptor.description}
        </Text>
      )}
    </div>
  );
}
