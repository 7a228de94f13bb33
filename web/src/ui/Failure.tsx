import { Alert } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { reasonOf } from "./notify";

/** Shows why a call failed, or nothing if it has not. */
export function Failure({ error, title }: { error: unknown; title?: string }): ReactNode {
  if (!error) return null;
  return (
    <Alert
      color="red"
      p="sm"
      title={title}
      icon={<IconAlertCircle size={18} />}
      classNames={{ message: "user-text" }}
      flex="none"
    >
      {reasonOf(error)}
    </Alert>
  );
}
