import { Group, Text, TextInput } from "@mantine/core";
import { IconChevronDown, IconChevronUp, IconSearch } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { IconButton } from "../../ui/IconButton";

export interface Finding {
  sought: string;
  onSought: (sought: string) => void;
  /** Goes after the box. */
  further: ReactNode;
}

interface Props extends Finding {
  outcome: string;
  onStep?: (step: 1 | -1) => void;
}

/** The row in which a text is sought. Enter and Shift+Enter step through its matches. */
export function FindBox({ sought, onSought, further, outcome, onStep }: Props): ReactNode {
  return (
    <Group gap={6} flex="none">
      <TextInput
        size="xs"
        w={200}
        aria-label="Find in content"
        placeholder="Find"
        data-find
        leftSection={<IconSearch size={14} />}
        value={sought}
        onChange={(event) => onSought(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          onStep?.(event.shiftKey ? -1 : 1);
        }}
      />
      {onStep && (
        <Group gap={0}>
          <IconButton label="Previous match" hint="Shift+Enter" icon={IconChevronUp} onClick={() => onStep(-1)} />
          <IconButton label="Next match" hint="Enter" icon={IconChevronDown} onClick={() => onStep(1)} />
        </Group>
      )}
      <Text size="xs" c="dimmed" role="status">
        {sought && outcome}
      </Text>
      {further}
    </Group>
  );
}
