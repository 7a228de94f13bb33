import { Progress, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Connection } from "../api/schema";
import { useStatus } from "../live/store";
import { formatBytes, formatCount, plural } from "../ui/format";

/** What a connection holds now, against its limits. */
export function Fullness({ id, connection }: { id: string; connection: Connection }): ReactNode {
  const status = useStatus(id);
  if (!status) return null;
  const { queuedCount = 0, queuedBytes, percentFull = 0 } = status;
  const { backPressureObjectThreshold: mostCount, backPressureDataSizeThreshold: mostSize = "" } = connection;
  const count = mostCount ? `${formatCount(queuedCount)} of ${plural(mostCount, "FlowFile")}` : plural(queuedCount, "FlowFile");
  const size = formatBytes(queuedBytes) + (Number.parseFloat(mostSize) > 0 ? ` of ${mostSize}` : "");
  const full = percentFull >= 100;
  return (
    <Stack gap={4} mr="sm" miw={220}>
      <Text size="xs" style={{ fontVariantNumeric: "tabular-nums" }}>
        {full && (
          <Text span inherit fw={600} c="var(--danger)">
            Back pressure ·{" "}
          </Text>
        )}
        {count} · {size}
      </Text>
      <Progress
        size={5}
        aria-label="Nearness to back pressure"
        bg="var(--line)"
        value={Math.min(100, percentFull)}
        color={full ? "var(--danger)" : percentFull >= 60 ? "var(--warning)" : "var(--accent)"}
      />
    </Stack>
  );
}
