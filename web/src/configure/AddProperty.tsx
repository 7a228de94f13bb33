import { Box, Button, Checkbox, Group, Input, Text, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Descriptor } from "../api/schema";
import { ExpressionInput } from "../expression/ExpressionInput";
import { isNamedByPath } from "./code";
import classes from "./configure.module.css";
import type { Whereabouts } from "./PropertyControl";

const label = "Name of a new property";
const takenMessage = "There is a property of this name already.";

interface Props {
  /** Its name says what the name of such a property stands for, and its description what the value does. */
  descriptor: Descriptor;
  /** Where a name that is a RecordPath finds its sample, and the service that reads that. */
  site: Whereabouts;
  reader?: string;
  isTaken: (name: string) => boolean;
  onAdd: (name: string, sensitive: boolean) => void;
}

export function AddProperty({ descriptor, site, reader, isTaken, onAdd }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const [sensitive, setSensitive] = useState(false);
  const name = typed.trim();
  const taken = isTaken(name);
  const isPath = isNamedByPath({ descriptor, declared: false });
  const placeholder = descriptor.name ? `New property: ${descriptor.name}` : "New property";
  const add = () => {
    if (!name || taken) return;
    onAdd(name, sensitive);
    setTyped("");
    setSensitive(false);
  };
  return (
    <div className={classes.add}>
      <Group gap="xs" align="flex-start" wrap="nowrap">
        {isPath ? (
          <Box flex={1} miw={0}>
            <ExpressionInput
              {...site}
              label={label}
              placeholder={placeholder}
              scope="none"
              code={{ language: "recordpath", reader }}
              value={typed}
              invalid={taken}
              onChange={setTyped}
              onEnter={add}
            />
            {taken && <Input.Error mt={4}>{takenMessage}</Input.Error>}
          </Box>
        ) : (
          <TextInput
            aria-label={label}
            placeholder={placeholder}
            flex={1}
            size="xs"
            value={typed}
            error={taken && takenMessage}
            onChange={(event) => setTyped(event.target.value)}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || (!name && (event.ctrlKey || event.metaKey))) return;
              event.preventDefault();
              add();
            }}
          />
        )}
        {descriptor.mayBeSensitive && (
          <Checkbox
            label="Sensitive"
            size="xs"
            mt={7}
            checked={sensitive}
            onChange={(event) => setSensitive(event.target.checked)}
          />
        )}
        <Button
          size="xs"
          h={isPath ? 36 : undefined}
          variant="default"
          leftSection={<IconPlus size={14} />}
          disabled={!name || taken}
          onClick={add}
        >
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
