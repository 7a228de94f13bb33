import { Group, Slider, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { formatCount, formatTime } from "../ui/format";
import type { Step } from "./lineage";

/** Goes event by event, since most of a lineage happens within a few milliseconds. */
export function TimeSlider({
  steps,
  moment,
  onChange,
}: {
  steps: Step[];
  moment: number;
  onChange: (to: number) => void;
}): ReactNode {
  const last = steps.at(-1)?.moment ?? 0;
  const at = Math.min(moment, last);
  const millis = steps.find((step) => step.moment === at)?.millis ?? 0;
  const words = `Event ${formatCount(at + 1)} of ${formatCount(last + 1)} · ${formatTime(millis, true)}`;
  return (
    <Group wrap="nowrap" px="xs">
      <Slider
        flex={1}
        size="sm"
        thumbSize={16}
        max={last}
        disabled={last === 0}
        value={at}
        label={null}
        thumbLabel="Time"
        thumbValueText={words}
        // At its end it stays there, and shows the events that come.
        onChange={(to) => onChange(to === last ? Infinity : to)}
      />
      <Text size="xs" c="dimmed" ta="right" w={last < 1000 ? 260 : 310} style={{ fontVariantNumeric: "tabular-nums" }}>
        {words}
      </Text>
    </Group>
  );
}
