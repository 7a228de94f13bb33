import { Group, Text, TextInput } from "@mantine/core";
import { IconChevronLeft, IconChevronLeftPipe, IconChevronRight, IconChevronRightPipe } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { formatCount, plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { type ContentPage, pageCount, parseOffset } from "./read/pages";

/** Which page is asked for. */
export type Target = { index: number } | { offset: number };

interface Props {
  size: number;
  index: number;
  page?: ContentPage;
  onGo: (target: Target) => void;
}

export function Pager({ size, index, page, onGo }: Props): ReactNode {
  const last = pageCount(size) - 1;
  const [problem, setProblem] = useState("");
  const jump = (typed: string) => {
    const offset = parseOffset(typed, size);
    if (offset === undefined) setProblem("Give an offset such as 4096, 0x1000, 1.5 GB or 50%.");
    else if (offset >= size) setProblem(`That is past the end. There are ${plural(size, "byte")}.`);
    else onGo({ offset });
  };
  const step = (label: string, icon: typeof IconChevronLeft, to: number) => (
    <IconButton
      label={label}
      icon={icon}
      bg="none"
      disabled={to === index || to < 0 || to > last}
      onClick={() => onGo({ index: to })}
    />
  );
  return (
    <Group component="nav" aria-label="Pages of the content" gap={6} flex="none">
      <Group gap={0} wrap="nowrap">
        {step("First page", IconChevronLeftPipe, 0)}
        {step("Previous page", IconChevronLeft, index - 1)}
        <Text size="xs" px={4}>
          Page {formatCount(index + 1)} of {formatCount(last + 1)}
        </Text>
        {step("Next page", IconChevronRight, index + 1)}
        {step("Last page", IconChevronRightPipe, last)}
      </Group>
      <Text size="xs" c="dimmed" flex={1} miw={0} truncate>
        {page && `Bytes ${formatCount(page.start)} to ${formatCount(page.start + page.bytes.length - 1)}`}
      </Text>
      <TextInput
        size="xs"
        w={110}
        aria-label="Go to offset"
        placeholder="Go to offset"
        error={Boolean(problem)}
        onChange={() => setProblem("")}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          jump(event.currentTarget.value);
        }}
      />
      {problem && (
        <Text size="xs" c="var(--danger)" role="alert" w="100%" ta="right">
          {problem}
        </Text>
      )}
    </Group>
  );
}
