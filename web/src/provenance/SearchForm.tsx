import { Autocomplete, Button, Group, Select, Stack, Text, TextInput } from "@mantine/core";
import { IconAdjustmentsHorizontal, IconPlus, IconX } from "@tabler/icons-react";
import { type ChangeEvent, type ReactNode, useState } from "react";
import type { Kind } from "../api/kinds";
import { useRead } from "../api/reads";
import { ComponentSelect } from "../ui/ComponentSelect";
import { Failure } from "../ui/Failure";
import { IconButton } from "../ui/IconButton";
import { TimeRange } from "../ui/TimeRange";
import { eventTypes } from "./EventType";
import { type Condition, type Field, type Filter, problemOf } from "./filter";

const withEvents: Kind[] = ["processor", "input port", "output port", "connection"];

function countExtras({ conditions, minSize, maxSize, component }: Filter): number {
  return conditions.length + [minSize, maxSize, component].filter(Boolean).length;
}

/** A choice from a list searches at once, and what is typed waits for Enter. */
export function SearchForm({ filter, onSearch }: { filter: Filter; onSearch: (filter: Filter) => void }): ReactNode {
  const [{ base, draft, problem }, setForm] = useState<{ base: Filter; draft: Filter; problem?: string }>({
    base: filter,
    draft: filter,
  });
  if (base !== filter) setForm({ base: filter, draft: filter });
  const [more, setMore] = useState(countExtras(filter) > 0);
  const change = (changes: Partial<Filter>) => setForm({ base, draft: { ...draft, ...changes } });
  const search = (changes: Partial<Filter> = {}) => {
    const next = { ...draft, ...changes };
    setForm({ base, draft: next, problem: problemOf(next) });
    if (!problemOf(next)) onSearch(next);
  };
  const text = (field: Field) => ({
    value: draft[field] ?? "",
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => change({ [field]: target.value }),
  });
  const extras = countExtras(draft);
  return (
    <form
      aria-label="Search provenance"
      onSubmit={(event) => {
        event.preventDefault();
        search();
      }}
    >
      <Stack gap="xs">
        <Group gap="xs" align="flex-end">
          <ComponentSelect
            label="Component"
            placeholder="Any component"
            flex="2 1 170px"
            kinds={withEvents}
            value={draft.componentId}
            onChange={(componentId) => search({ componentId })}
          />
          <Select
            label="Event type"
            flex="0 1 205px"
            data={[{ value: "", label: "Any type" }, ...new Set([...eventTypes, draft.eventType ?? []].flat())]}
            value={draft.eventType ?? ""}
            onChange={(eventType) => search({ eventType: eventType || undefined })}
          />
          <TextInput label="Filename" placeholder="Such as *.csv" flex="2 1 120px" {...text("filename")} />
          <TextInput label="FlowFile UUID" flex="2 1 120px" {...text("flowFileUuid")} />
          <TimeRange value={draft} onChange={search} />
          <Button
            variant="default"
            aria-expanded={more}
            leftSection={<IconAdjustmentsHorizontal size={16} />}
            onClick={() => setMore(!more)}
          >
            Filters{extras > 0 && ` (${extras})`}
          </Button>
          <Button type="submit">Search</Button>
        </Group>
        {more && (
          <Group gap="xs" align="flex-start">
            <TextInput label="Component name or type" placeholder="Also of a deleted one" w={200} {...text("component")} />
            <TextInput label="Minimum size" placeholder="Such as 1 KB" w={125} {...text("minSize")} />
            <TextInput label="Maximum size" w={125} {...text("maxSize")} />
            <Conditions conditions={draft.conditions} onChange={(conditions) => change({ conditions })} />
          </Group>
        )}
        <Failure error={problem} />
      </Stack>
    </form>
  );
}

const blank: Condition = { name: "", value: "", inverse: false };

function Conditions({ conditions, onChange }: { conditions: Condition[]; onChange: (all: Condition[]) => void }): ReactNode {
  const options = useRead("GET /nifi-api/provenance/search-options", {}, { refresh: "never" }).data?.provenanceOptions;
  const rows = conditions.length > 0 ? conditions : [blank];
  return (
    <Stack gap={6} flex="1 1 480px">
      {rows.map((row, at) => {
        const set = (changes: Partial<Condition>) => onChange(rows.with(at, { ...row, ...changes }));
        const naming = (label: string) => (at === 0 ? { label } : { "aria-label": `${label} ${at + 1}` });
        return (
          <Group key={at} gap={6} align="flex-end" wrap="nowrap">
            <Autocomplete
              {...naming("Attribute or field")}
              flex={1}
              data={options?.searchableFields.map(({ label }) => label)}
              value={row.name}
              onChange={(name) => set({ name })}
            />
            <Select
              {...naming("Test")}
              w={90}
              data={["is", "is not"]}
              value={row.inverse ? "is not" : "is"}
              onChange={(test) => set({ inverse: test === "is not" })}
            />
            <TextInput {...naming("Value")} flex={1} value={row.value} onChange={({ target }) => set({ value: target.value })} />
            <IconButton
              label={`Remove condition ${at + 1}`}
              icon={IconX}
              mb={4}
              onClick={() => onChange(rows.toSpliced(at, 1))}
            />
            <IconButton
              label="Add a condition"
              icon={IconPlus}
              mb={4}
              onClick={() => onChange(rows.toSpliced(at + 1, 0, blank))}
            />
          </Group>
        );
      })}
      <Text size="xs" c="dimmed">
        Values match in any case. * stands for any text, and ? for one character.
      </Text>
    </Stack>
  );
}
