import { Button, Group, Input, Stack, Textarea, TextInput } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { IconButton } from "../ui/IconButton";
import type { Typed } from "./sample";

interface Row {
  key: number;
  name: string;
  value: string;
}

const mono = { input: { fontFamily: "var(--mantine-font-family-monospace)" } };

export function TypedSampleDialog({ start, onClose }: { start: Typed } & Closable<Typed>): ReactNode {
  const [first] = useState(() => {
    const entries = Object.entries(start.attributes).filter(([name]) => name !== "uuid");
    return (entries.length > 0 ? entries : [["filename", "sample.txt"]]).map(([name = "", value = ""], key) => ({
      key,
      name,
      value,
    }));
  });
  const [rows, setRows] = useState<Row[]>(first);
  const [text, setText] = useState(start.text);
  const change = (row: Row, to: Partial<Row>) => setRows(rows.map((each) => (each === row ? { ...row, ...to } : each)));
  const firstWith = new Map(rows.toReversed().map((row) => [row.name, row]));
  const faultOf = (row: Row) => {
    if (row.name === "") return row.value === "" ? undefined : "It needs a name.";
    return firstWith.get(row.name) === row ? undefined : "This name is used above.";
  };
  const use = () =>
    onClose({ attributes: Object.fromEntries(rows.flatMap(({ name, value }) => (name ? [[name, value]] : []))), text });

  return (
    <Dialog
      title="Type a FlowFile"
      subtitle="It is only for trying settings out, and never enters the flow."
      dirty={rows !== first || text !== start.text}
      submit={{ label: "Use as sample", run: use, disabled: rows.some(faultOf) }}
      onClose={onClose}
    >
      <Stack gap={6} align="stretch">
        <Input.Label labelElement="div">Attributes</Input.Label>
        {rows.map((row, at) => (
          <Group key={row.key} gap={6} wrap="nowrap" align="flex-start">
            <TextInput
              flex={2}
              styles={mono}
              aria-label={`Name of attribute ${at + 1}`}
              placeholder="Name"
              value={row.name}
              error={faultOf(row)}
              data-autofocus={at === 0 || undefined}
              autoFocus={row.key >= first.length}
              onChange={(event) => change(row, { name: event.target.value })}
            />
            <TextInput
              flex={3}
              styles={mono}
              aria-label={`Value of attribute ${at + 1}`}
              placeholder="Value"
              value={row.value}
              onChange={(event) => change(row, { value: event.target.value })}
            />
            <IconButton
              label={`Remove attribute ${at + 1}`}
              icon={IconX}
              mt={4}
              onClick={() => setRows(rows.filter((each) => each !== row))}
            />
          </Group>
        ))}
        <Button
          variant="default"
          size="xs"
          w="fit-content"
          leftSection={<IconPlus size={14} />}
          onClick={() => setRows([...rows, { key: Math.max(first.length, (rows.at(-1)?.key ?? 0) + 1), name: "", value: "" }])}
        >
          Add attribute
        </Button>
      </Stack>
      <Textarea
        label="Content"
        rows={8}
        resize="vertical"
        spellCheck={false}
        styles={mono}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </Dialog>
  );
}
