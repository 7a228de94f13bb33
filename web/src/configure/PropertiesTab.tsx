import { Button, Group, SegmentedControl, Text } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import { type ReactNode, useCallback, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Empty } from "../ui/Empty";
import { FilterInput, matcherOf } from "../ui/FilterInput";
import { formatCount } from "../ui/format";
import { AddProperty } from "./AddProperty";
import { isAdvanced, languageOf, readerOf } from "./code";
import classes from "./configure.module.css";
import { PropertyRow } from "./PropertyRow";
import { addable, type Property, propertiesOf } from "./properties";
import { type Editor, problemAt } from "./useEditor";
import { Verification } from "./Verification";

/** Each text value is an editor, and a component may have thousands. */
const pageSize = 60;
const views = ["All", "Set", "Problems"];

/** With `advanced`, it lists only the queries, paths and specifications, and any property that has a problem. */
export function PropertiesTab({ editor, advanced }: { editor: Editor; advanced?: boolean }): ReactNode {
  const { form, draft, readOnly } = editor;
  const { values, saved, set } = draft;
  const [filter, setFilter] = useState("");
  const [view, setView] = useState("All");
  const [limit, setLimit] = useState(pageSize);
  const [verifying, setVerifying] = useState(false);
  // A row that the user has touched stays, though its new value may not pass the filter.
  const [touched, setTouched] = useState<ReadonlySet<string>>(new Set());
  const list = useRef<HTMLDivElement>(null);

  const onSet = useCallback(
    (name: string, value: string | null) => {
      set(`property:${name}`, value);
      if (value === null && !saved[`sensitive:${name}`]) set(`sensitive:${name}`, null);
      setTouched((names) => (names.has(name) ? names : new Set(names).add(name)));
    },
    [set, saved],
  );
  const add = (name: string, sensitive: boolean) => {
    flushSync(() => {
      onSet(name, "");
      if (sensitive) set(`sensitive:${name}`, true);
    });
    list.current
      ?.querySelector<HTMLElement>(`[data-field="${CSS.escape(name)}"] :is(input, textarea, [contenteditable])`)
      ?.focus();
  };

  const faulty = new Set(editor.check?.problems.map(({ property }) => property));
  const isSensitive = ({ name, descriptor }: Property) => Boolean(descriptor.sensitive || values[`sensitive:${name}`]);
  const isWanted = (property: Property) => {
    const { name, descriptor, declared } = property;
    const value = values[`property:${name}`] ?? null;
    if (advanced) return isAdvanced(property) || faulty.has(name);
    // What is not supported matters only in a flow that sets it.
    if (descriptor.unsupported && !filter && (value === null || value === descriptor.default)) return false;
    if ((view === "Set" && value === null) || (view === "Problems" && !faulty.has(name))) return false;
    return matcherOf(filter)(name, isSensitive(property) ? "" : (value ?? ""), declared ? descriptor.description : "");
  };
  const all = propertiesOf(form, values);
  const reader = readerOf(form, values);
  const matching = all.filter((property) => touched.has(property.name) || isWanted(property));
  const shown = matching.filter(({ name }, index) => index < limit || touched.has(name));
  const noMatch = advanced ? "Add a property below to begin." : "No property matches.";
  const dynamic = addable(form);
  const { id, kind, groupId = "" } = form.component;
  const narrow = (change: () => void) => {
    change();
    setTouched(new Set());
  };

  return (
    <>
      <Group gap="xs" wrap="nowrap" className={classes.toolbar} display={advanced ? "none" : undefined}>
        <FilterInput
          placeholder="Filter properties"
          size="xs"
          value={filter}
          onChange={(text) => narrow(() => setFilter(text))}
          onKeyDown={(event) => event.key === "Enter" && !event.ctrlKey && !event.metaKey && event.preventDefault()}
        />
        <SegmentedControl
          aria-label="Properties to show"
          size="xs"
          flex="none"
          data={views}
          value={view}
          onChange={(next) => narrow(() => setView(next))}
        />
        {!readOnly && form.declaration && (
          <Button
            size="xs"
            variant="default"
            ml="auto"
            flex="none"
            leftSection={<IconChecks size={14} />}
            aria-expanded={verifying}
            onClick={() => setVerifying(!verifying)}
          >
            Verify
          </Button>
        )}
      </Group>
      {verifying && <Verification editor={editor} onClose={() => setVerifying(false)} />}
      <div className={classes.rows} ref={list}>
        {shown.map((property) => (
          <PropertyRow
            key={property.name}
            {...property}
            componentId={id}
            groupId={groupId}
            processorId={kind === "processor" ? id : undefined}
            value={values[`property:${property.name}`] ?? null}
            saved={saved[`property:${property.name}`] ?? null}
            sensitive={isSensitive(property)}
            problem={faulty.has(property.name) ? problemAt(editor, "property", property.name) : undefined}
            language={languageOf(property, values)}
            reader={reader}
            readOnly={readOnly}
            services={form.services}
            parameters={form.parameters}
            contextId={form.parameterContextId}
            onSet={onSet}
          />
        ))}
        {shown.length === 0 && <Empty>{all.length > 0 ? noMatch : `This ${kind} has no properties.`}</Empty>}
        {shown.length < matching.length && (
          <Group justify="center" gap="xs" p="sm">
            <Text size="xs" c="dimmed">
              {formatCount(shown.length)} of {formatCount(matching.length)} properties
            </Text>
            <Button size="xs" variant="default" onClick={() => setLimit(limit + pageSize)}>
              Show more
            </Button>
          </Group>
        )}
      </div>
      {dynamic && !readOnly && (
        <AddProperty
          descriptor={dynamic}
          site={{ groupId, processorId: kind === "processor" ? id : undefined }}
          reader={reader}
          isTaken={(name) =>
            `property:${name}` in values || Boolean(form.declaration?.properties?.some((each) => each.name === name))
          }
          onAdd={add}
        />
      )}
    </>
  );
}
