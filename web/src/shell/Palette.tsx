import { Modal, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { Fragment, type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { useRead } from "../api/reads";
import { useCanvas } from "../canvas/store";
import { keyLabel } from "../commands/keys";
import { type Command, useOfferedCommands } from "../commands/registry";
import { runCommand } from "../commands/run";
import { type Closable, showDialog } from "../ui/dialogs";
import { Empty } from "../ui/Empty";
import { Failure } from "../ui/Failure";
import { formatCount } from "../ui/format";
import { go } from "../ui/location";
import { foundIn } from "./found";
import classes from "./Palette.module.css";

type Entry = Command & { detail?: string };

const mostFound = 200;

export async function openPalette(): Promise<void> {
  const chosen = await showDialog(Palette, {});
  if (chosen) await runCommand(chosen);
}

/** The commands that have all the words, with the sections of those that begin so first. */
function matching(commands: Command[], text: string): Command[] {
  const words = text.toLowerCase().split(/\s+/);
  const hits = commands.filter(({ id, title, section, disabled }) => {
    const starts = `${section} ${title}`.toLowerCase().split(/\s+/);
    return !disabled && id !== "search" && words.every((word) => starts.some((start) => start.startsWith(word)));
  });
  const rank = ({ title, section }: Command) =>
    text ? Number(!title.toLowerCase().startsWith(text.toLowerCase())) : Number(section === "General" || section === "Go to");
  return [
    ...Map.groupBy(
      hits.toSorted((a, b) => rank(a) - rank(b)),
      ({ section }) => section,
    ).values(),
  ].flat();
}

function useFound(text: string): { found: Entry[]; error: unknown; searching: boolean } {
  const [q] = useDebouncedValue(text, 80);
  const a = useCanvas((canvas) => canvas.drawing?.id);
  const { data, error } = useRead("GET /nifi-api/flow/search-results", { query: { q, a } }, { enabled: q !== "" });
  // What an earlier text found must not be there for Enter to choose.
  const results = q === text ? data?.searchResultsDTO : undefined;
  const found = (results ? foundIn(results) : []).map(({ id, name, section, link, parentGroup, matches }, at) => ({
    id: `${at} ${id}`,
    title: name || id,
    section,
    detail: [parentGroup?.name && `In ${parentGroup.name}`, ...matches.slice(0, 3)].filter(Boolean).join(" · "),
    run: () => go(link),
  }));
  return { found, error, searching: text !== "" && !results && !error };
}

/** One box for the commands on offer and for searching the flow. */
function Palette({ onClose }: Closable<Command>): ReactNode {
  const [typed, setTyped] = useState("");
  const [at, setAt] = useState(0);
  const list = useId();
  const text = typed.trim();
  const { found, error, searching } = useFound(text);
  const entries: Entry[] = [...matching(useOfferedCommands(), text), ...found.slice(0, mostFound)];
  const active = Math.min(at, entries.length - 1);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && entries.length > 0) {
      const next = (active + step + entries.length) % entries.length;
      setAt(next);
      document.getElementById(list + next)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && entries[active]) onClose(entries[active]);
    else return;
    event.preventDefault();
  };

  return (
    <Modal.Root opened onClose={() => onClose()} size={640} yOffset="12vh">
      <Modal.Overlay backgroundOpacity={0.4} />
      <Modal.Content aria-label="Search or run a command" classNames={{ content: classes.palette }}>
        <div className={classes.box}>
          <IconSearch size={18} />
          <input
            data-autofocus
            role="combobox"
            aria-label="Search or run a command"
            aria-expanded={entries.length > 0}
            aria-controls={list}
            aria-activedescendant={active >= 0 ? list + active : undefined}
            placeholder="Search the flow, or run a command"
            maxLength={1000}
            value={typed}
            onChange={(event) => {
              setTyped(event.target.value);
              setAt(0);
            }}
            onKeyDown={onKeyDown}
          />
        </div>
        <Failure error={error} />
        <div
          id={list}
          role="listbox"
          aria-label="Results"
          className={classes.list}
          hidden={entries.length === 0}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          {entries.map((entry, index) => (
            <Fragment key={entry.id}>
              {entry.section !== entries[index - 1]?.section && (
                <div className={classes.section} aria-hidden>
                  {entry.section}
                </div>
              )}
              <Option
                id={list + index}
                entry={entry}
                active={index === active}
                onPoint={() => setAt(index)}
                onChoose={() => onClose(entry)}
              />
            </Fragment>
          ))}
        </div>
        {entries.length === 0 && !error && <Empty>{searching ? "Searching…" : "Nothing matches."}</Empty>}
        <Text size="xs" c="dimmed" className={classes.hint}>
          {found.length > mostFound && `These are the first ${mostFound} of ${formatCount(found.length)}. `}
          Narrow a search with scope:here, group:NAME or properties:exclude.
        </Text>
      </Modal.Content>
    </Modal.Root>
  );
}

interface OptionProps {
  id: string;
  entry: Entry;
  active: boolean;
  onPoint: () => void;
  onChoose: () => void;
}

function Option({ id, entry: { icon: Icon, title, detail, keys }, active, onPoint, onChoose }: OptionProps): ReactNode {
  return (
    <button
      type="button"
      id={id}
      role="option"
      tabIndex={-1}
      aria-selected={active}
      className={classes.option}
      onMouseMove={onPoint}
      onClick={onChoose}
    >
      {Icon && <Icon size={16} />}
      <span className={classes.title}>{title}</span>
      <span className={classes.detail}>{detail}</span>
      {keys?.[0] && <kbd>{keyLabel(keys[0])}</kbd>}
    </button>
  );
}
