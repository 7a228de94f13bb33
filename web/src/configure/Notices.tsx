import { Alert, Button, Group, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Resumption } from "../api/schema";
import classes from "./configure.module.css";
import type { Applying } from "./useApply";
import { asSentence } from "./useEditor";

interface Props {
  title?: string;
  lines: string[];
  action?: ReactNode;
}

/** A warning with a list of reasons, or nothing if there are none. */
export function Notice({ title, lines, action }: Props): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Alert color="yellow" p="xs" flex="none" icon={<IconAlertTriangle size={18} />}>
      <Group wrap="nowrap" align="flex-start">
        <div className={classes.notice}>
          {title && (
            <Text size="sm" fw={600}>
              {title}
            </Text>
          )}
          {[...new Set(lines)].map((line) => (
            <div key={line} className="user-text">
              {asSentence(line)}
            </div>
          ))}
        </div>
        {action}
      </Group>
    </Alert>
  );
}

/** A failure names its component, and a problem does not. */
function whyStalled({ id, name, state, reasons }: Resumption): string {
  return state === "FAILED" && reasons ? reasons.join("; ") : `"${name ?? id}": ${reasons?.join("; ") ?? "it does not run"}`;
}

/** What came of pressing Apply, if the dialog is still open. */
export function ApplyNotices({ applying }: { applying: Applying }): ReactNode {
  return (
    <>
      <Notice
        title="Not applied"
        lines={applying.halting ? [applying.halting] : []}
        action={
          <Button size="xs" variant="default" flex="none" onClick={() => applying.run({ anyway: true })}>
            Apply anyway
          </Button>
        }
      />
      <Notice title="Applied, but not everything is running again" lines={applying.stalled.map(whyStalled)} />
    </>
  );
}
