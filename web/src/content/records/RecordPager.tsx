import { Group, Text, TextInput } from "@mantine/core";
import { IconChevronLeft, IconChevronLeftPipe, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Records } from "../../api/schema";
import { formatCount, plural } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { pageSize } from "./page";

interface Props {
  page: Records;
  offset: number;
  onGo: (offset: number) => void;
}

export function RecordPager({ page: { rows, total, failure }, offset, onGo }: Props): ReactNode {
  const [wrong, setWrong] = useState(false);
  const end = offset + rows.length;
  const last = total !== undefined || failure !== undefined;
  if (offset === 0 && last) {
    return (
      <Text size="xs" c="dimmed" role="status">
        {total !== undefined && plural(total, "row")}
      </Text>
    );
  }
  const jump = (typed: string) => {
    const row = Number(typed.replace(/[,\s]/g, ""));
    if (Number.isInteger(row) && row >= 1 && row <= 2 ** 31) onGo(row - 1);
    else setWrong(true);
  };
  const step = (label: string, icon: typeof IconChevronLeft, to: number, disabled: boolean) => (
    <IconButton label={label} icon={icon} bg="none" disabled={disabled} onClick={() => onGo(to)} />
  );
  const range = `Rows ${formatCount(offset + 1)} to ${formatCount(end)}${total === undefined ? "" : ` of ${formatCount(total)}`}`;
  return (
    <Group component="nav" aria-label="Pages of the records" gap={0} wrap="nowrap">
      {step("First page", IconChevronLeftPipe, 0, offset === 0)}
      {step("Previous page", IconChevronLeft, Math.max(0, Math.min(offset, total ?? offset) - pageSize), offset === 0)}
      {step("Next page", IconChevronRight, end, last)}
      <Text size="xs" px={6} flex={1} role="status" c={wrong ? "var(--danger)" : undefined}>
        {wrong ? "Give the number of a row." : rows.length > 0 ? range : total !== undefined && plural(total, "row")}
      </Text>
      <TextInput
        size="xs"
        w={100}
        aria-label="Go to row"
        placeholder="Go to row"
        error={wrong}
        onChange={() => setWrong(false)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          jump(event.currentTarget.value);
        }}
      />
    </Group>
  );
}
