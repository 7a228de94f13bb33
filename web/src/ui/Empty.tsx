import { Text } from "@mantine/core";
import type { ReactNode } from "react";

/** Stands where a list has nothing, and says why or what to do. */
export function Empty({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text component="div" c="dimmed" ta="center" size="sm" p="xl">
      {children}
    </Text>
  );
}
