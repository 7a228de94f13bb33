import { Group, Text } from "@mantine/core";
import { IconInfoCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";

/** Says how what is on show differs from the content, or nothing. */
export function Note({ children }: { children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <Group gap={6} wrap="nowrap" align="flex-start" c="dimmed" flex="none">
      <IconInfoCircle size={16} style={{ flex: "none" }} />
      <Text size="xs">{children}</Text>
    </Group>
  );
}
