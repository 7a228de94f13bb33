import { Text, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { nameOf, shortType } from "../api/kinds";
import type { Shape } from "../api/schema";
import classes from "./ChoiceDialog.module.css";
import { Dialog } from "./Dialog";
import { type Closable, showDialog } from "./dialogs";
import { Empty } from "./Empty";
import { formatCount } from "./format";

interface Choice {
  id: string;
  title: string;
  detail?: string;
}

interface Props {
  title: string;
  subtitle?: string;
  choices: Choice[];
  /** What to say if there are none. */
  empty?: string;
}

const mostShown = 100;

function ChoiceDialog({ title, subtitle, choices, empty, onClose }: Props & Closable<string>): ReactNode {
  const listId = useId();
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const words = text.toLowerCase().split(/\s+/);
  const leads = ({ title }: Choice) => Number(title.toLowerCase().startsWith(text.toLowerCase()));
  const matching = choices
    .filter(({ title, detail = "" }) => words.every((word) => `${title} ${detail}`.toLowerCase().includes(word)))
    .sort((a, b) => leads(b) - leads(a));
  const shown = matching.slice(0, mostShown);
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || shown.length === 0) return;
    event.preventDefault();
    const next = (active + step + shown.length) % shown.length;
    if (step === 0) return onClose(shown[next]?.id);
    setActive(next);
    document.getElementById(listId + next)?.scrollIntoView({ block: "nearest" });
  };
  return (
    <Dialog title={title} subtitle={subtitle && <span className="user-text">{subtitle}</span>} size="small" onClose={onClose}>
      <TextInput
        role="combobox"
        aria-label="Filter"
        aria-expanded={shown.length > 0}
        aria-controls={listId}
        aria-activedescendant={shown.length > 0 ? listId + active : undefined}
        placeholder="Filter"
        autoComplete="off"
        leftSection={<IconSearch size={15} />}
        data-autofocus
        value={text}
        onChange={(event) => {
          setText(event.currentTarget.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id={listId} role="listbox" aria-label={title} className={classes.choices} hidden={shown.length === 0}>
        {shown.map(({ id, title, detail }, index) => (
          <button
            key={id}
            id={listId + index}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => onClose(id)}
          >
            <span>{title}</span> <span>{detail}</span>
          </button>
        ))}
      </div>
      {shown.length === 0 && <Empty>{choices.length === 0 ? empty : "Nothing matches."}</Empty>}
      {matching.length > mostShown && (
        <Text size="xs" c="dimmed">
          Type to narrow down the other {formatCount(matching.length - mostShown)}.
        </Text>
      )}
    </Dialog>
  );
}

/** Resolves with the id of the choice that the user picks. */
export function choose(props: Props): Promise<string | undefined> {
  return showDialog(ChoiceDialog, props);
}

export function choicesOf(shapes: Shape[]): Choice[] {
  return shapes
    .map((shape) => ({
      id: shape.id,
      title: nameOf(shape),
      detail: shape.kind === "processor" ? shortType(shape.type ?? "") : shape.kind,
    }))
    .sort((a, b) => a.title.localeCompare(b.title));
}
