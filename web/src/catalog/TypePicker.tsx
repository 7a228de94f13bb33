import { Anchor, Chip, Group, Text, TextInput } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconExternalLink, IconSearch } from "@tabler/icons-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from "react";
import { shortType } from "../api/kinds";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { Empty } from "../ui/Empty";
import { plural } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { links } from "../ui/location";
import { commonTags, rank } from "./rank";
import classes from "./TypePicker.module.css";
import { type CatalogType, inputRequirements, provides, useTypes } from "./types";

interface Props {
  kind: "processor" | "service";
  /** Offers only the services that provide this API. */
  serviceApi?: string;
  /** Offers only the processors that take an incoming connection. */
  needsInput?: boolean;
}

const recentKept = 6;
const tagsOffered = 9;
const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

function suits(type: CatalogType, { kind, serviceApi, needsInput }: Props): boolean {
  if (type.kind !== kind) return false;
  if (type.kind === "service") return !serviceApi || provides(type, serviceApi);
  return !needsInput || type.definition.inputRequirement !== "INPUT_FORBIDDEN";
}

export function TypePicker({ kind, serviceApi, needsInput, onClose }: Props & Closable<string>): ReactNode {
  const types = useTypes();
  const listId = useId();
  const search = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  const [tags, setTags] = useState<string[]>([]);
  const [at, setAt] = useState(0);
  // Enter may come before the types do, and then it waits for them.
  const [chosen, setChosen] = useState(false);
  const [stored, setStored] = useLocalStorage({
    key: `runnel.recent.${kind}`,
    defaultValue: "",
    serialize: String,
    deserialize: (text) => text ?? "",
    getInitialValueInEffect: false,
  });
  const recent = useMemo(() => stored.split(" ").filter(Boolean), [stored]);
  const shown = useMemo(() => {
    const offered = (types.data ?? []).filter((type) => suits(type, { kind, serviceApi, needsInput }));
    return rank(
      offered.filter((type) => tags.every((tag) => type.tags.includes(tag))),
      query,
      recent,
    );
  }, [types.data, kind, serviceApi, needsInput, tags, query, recent]);
  const highlighted = shown[at];

  useEffect(() => {
    if (!chosen || types.isPending) return;
    setChosen(false);
    if (!highlighted) return;
    setStored([...new Set([highlighted.name, ...recent])].slice(0, recentKept).join(" "));
    onClose(highlighted.definition.type);
  });
  useEffect(() => {
    if (highlighted) document.getElementById(listId + at)?.scrollIntoView({ block: "nearest" });
  }, [listId, at, highlighted]);

  const move = (event: KeyboardEvent) => {
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    setAt(Math.max(0, Math.min(shown.length - 1, at + step)));
  };
  const narrow = (next: string[]) => {
    setTags(next);
    setAt(0);
    search.current?.focus();
  };

  return (
    <Dialog
      title={kind === "processor" ? "Add processor" : "Add controller service"}
      subtitle={
        serviceApi ? `Types that provide ${shortType(serviceApi)}` : needsInput && "Types that take an incoming connection"
      }
      size="large"
      submit={{ label: "Add", run: () => setChosen(true), disabled: !highlighted && !types.isPending }}
      footer={
        <Text size="xs" c="dimmed" role="status">
          {types.data && `${plural(shown.length, "type")} · ↑ ↓ to choose, Enter to add`}
        </Text>
      }
      onClose={onClose}
    >
      <TextInput
        ref={search}
        data-autofocus
        role="combobox"
        aria-label="Search types"
        aria-expanded={shown.length > 0}
        aria-controls={shown.length > 0 ? listId : undefined}
        aria-activedescendant={highlighted && listId + at}
        autoComplete="off"
        spellCheck={false}
        placeholder="Search by name, tag or description"
        leftSection={<IconSearch size={16} />}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setAt(0);
        }}
        onKeyDown={move}
      />
      <Chip.Group multiple value={tags} onChange={narrow}>
        <Group gap={6} mih={24} role="group" aria-label="Tags">
          {[...tags, ...commonTags(shown, tagsOffered - tags.length)].map((tag) => (
            <Chip key={tag} value={tag} size="xs">
              {tag}
            </Chip>
          ))}
        </Group>
      </Chip.Group>
      <div className={classes.panes}>
        <Loaded read={types}>
          {() =>
            highlighted ? (
              <>
                <div id={listId} role="listbox" aria-label="Types" className={classes.list} onMouseDown={keepFocus}>
                  {shown.map((type, index) => (
                    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the search box takes the keys
                    <div
                      key={type.definition.type}
                      id={listId + index}
                      role="option"
                      aria-label={type.name}
                      aria-selected={index === at}
                      className={classes.option}
                      onClick={() => setAt(index)}
                      onDoubleClick={() => setChosen(true)}
                    >
                      <b>{type.name}</b>
                      <span>{type.description}</span>
                      {recent.includes(type.name) && <small>Recent</small>}
                    </div>
                  ))}
                </div>
                <About type={highlighted} />
              </>
            ) : (
              <Empty>
                {query || tags.length > 0 ? "No type matches. Try fewer words or tags." : "This server has no such type."}
              </Empty>
            )
          }
        </Loaded>
      </div>
    </Dialog>
  );
}

function keepFocus(event: { preventDefault: () => void }): void {
  event.preventDefault();
}

function About({ type }: { type: CatalogType }): ReactNode {
  const { name, description, tags, definition } = type;
  const facts =
    type.kind === "processor"
      ? {
          Input: inputRequirements[type.definition.inputRequirement],
          Relationships: type.definition.supportedRelationships.map((each) => each.name).join(", "),
        }
      : { Provides: definition.providedApiImplementations?.map((api) => shortType(api.type)).join(", ") };
  return (
    <section className={classes.about} aria-label="About the type">
      <Text fw={600}>{name}</Text>
      <Text size="sm">{description}</Text>
      {Object.entries({ ...facts, Tags: tags.join(", ") }).map(
        ([label, value]) =>
          value && (
            <div key={label}>
              <Text size="xs" c="dimmed">
                {label}
              </Text>
              <Text size="sm">{value}</Text>
            </div>
          ),
      )}
      <Anchor size="sm" href={links.documentation(definition.type)} target="_blank">
        Documentation <IconExternalLink size={12} />
      </Anchor>
    </section>
  );
}
