import { Button, Group, Input, InputBase, Popover, Stack, TextInput, type TextInputProps } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { formatTime } from "./format";

/** Times in RFC 3339, to the second. An end that is left out is open. */
export interface Period {
  start?: string;
  end?: string;
}

export function toSecond(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+/, "");
}

type TimeInputProps = Omit<TextInputProps, "onChange" | "defaultValue"> & { initial?: string; onChange: (time?: string) => void };

/** Takes a time in the browser's zone. It gives none until the time is whole. */
export function TimeInput({ initial, onChange, ...props }: TimeInputProps): ReactNode {
  return (
    <TextInput
      type="datetime-local"
      step={1}
      max="9999-12-31T23:59:59"
      defaultValue={initial && formatTime(initial).replace(" ", "T")}
      onChange={({ target }) => onChange(target.value ? toSecond(Date.parse(target.value)) : undefined)}
      {...props}
    />
  );
}

const presetMinutes = { "5 minutes": 5, hour: 60, "24 hours": 24 * 60, "7 days": 7 * 24 * 60 };

function describe({ start, end }: Period): string {
  if (start && end) return `${formatTime(start)} to ${formatTime(end)}`;
  return start ? `Since ${formatTime(start)}` : end ? `Until ${formatTime(end)}` : "";
}

export function TimeRange({ value, onChange }: { value: Period; onChange: (period: Period) => void }): ReactNode {
  const [draft, setDraft] = useState<Period>();
  const choose = ({ start, end }: Period) => {
    setDraft(undefined);
    onChange({ start, end });
  };
  const backwards = Boolean(draft?.start && draft.end && draft.start > draft.end);
  return (
    <Popover
      opened={Boolean(draft)}
      onDismiss={() => setDraft(undefined)}
      position="bottom-start"
      shadow="md"
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <InputBase
          component="button"
          type="button"
          label="Time"
          title={describe(value)}
          flex="1 1 210px"
          miw={0}
          maw={320}
          styles={{ input: { whiteSpace: "nowrap", textOverflow: "ellipsis" } }}
          pointer
          onClick={() => setDraft(draft ? undefined : value)}
        >
          {describe(value) || <Input.Placeholder>Any time</Input.Placeholder>}
        </InputBase>
      </Popover.Target>
      <Popover.Dropdown>
        <Group align="flex-start">
          <Stack gap={2}>
            {Object.entries(presetMinutes).map(([name, minutes]) => (
              <Preset
                key={name}
                name={`Last ${name}`}
                onClick={() => choose({ start: toSecond(Date.now() - minutes * 60_000) })}
              />
            ))}
            <Preset name="Any time" onClick={() => choose({})} />
          </Stack>
          <Stack gap="xs">
            <TimeInput label="From" initial={value.start} onChange={(start) => setDraft({ ...draft, start })} />
            <TimeInput
              label="To"
              initial={value.end}
              error={backwards && "The end is before the start."}
              onChange={(end) => setDraft({ ...draft, end })}
            />
            <Button disabled={backwards} onClick={() => choose(draft ?? {})}>
              Apply
            </Button>
          </Stack>
        </Group>
      </Popover.Dropdown>
    </Popover>
  );
}

function Preset({ name, onClick }: { name: string; onClick: () => void }): ReactNode {
  return (
    <Button variant="subtle" color="gray" size="xs" justify="flex-start" onClick={onClick}>
      {name}
    </Button>
  );
}
