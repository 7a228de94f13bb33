import { Select, Switch, Text, Textarea } from "@mantine/core";
import { IconCheck, IconEye, IconEyeOff } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Choice } from "../api/schema";
import { IconButton } from "../ui/IconButton";
import classes from "./configure.module.css";
import { soleParameter } from "./fields";
import { inputProps, type Wiring } from "./Row";

interface ChoiceProps {
  wiring: Wiring;
  choices: Choice[];
  value: string | null;
  placeholder?: string;
  onChange: (value: string) => void;
}

/** A list of choices, each with what it means. */
export function ChoiceInput({ wiring, choices, value, placeholder, onChange }: ChoiceProps): ReactNode {
  const descriptions = new Map(choices.map((choice) => [choice.value, choice.description]));
  return (
    <Select
      {...inputProps(wiring)}
      data={choices.map((choice) => ({ value: choice.value, label: choice.label || choice.value }))}
      value={value}
      placeholder={placeholder}
      searchable={choices.length > 8}
      nothingFoundMessage="Nothing to choose"
      limit={200}
      maxDropdownHeight={340}
      comboboxProps={{ shadow: "md" }}
      onChange={(chosen) => chosen !== null && onChange(chosen)}
      renderOption={({ option, checked }) => (
        <>
          <div className={classes.option}>
            {option.label}
            <Text size="xs" opacity={0.8}>
              {descriptions.get(option.value)}
            </Text>
          </div>
          {checked && <IconCheck size={14} />}
        </>
      )}
    />
  );
}

export function BooleanInput({
  wiring,
  on,
  onChange,
}: {
  wiring: Wiring;
  on: boolean;
  onChange: (on: boolean) => void;
}): ReactNode {
  return (
    <div className={classes.switch}>
      <Switch
        aria-label={wiring.label}
        aria-describedby={wiring.describedBy}
        disabled={wiring.readOnly}
        checked={on}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span aria-hidden>{String(on)}</span>
    </div>
  );
}

interface SecretProps {
  wiring: Wiring;
  /** What was typed here, or a reference to a parameter. A saved secret is never read back. */
  typed: string;
  placeholder: string;
  onChange: (typed: string) => void;
}

/** A text area, since a password field would drop the line breaks of a pasted key, and be filled with the sign-in's. */
export function SecretInput({ wiring, typed, placeholder, onChange }: SecretProps): ReactNode {
  const [shown, setShown] = useState(false);
  const concealable = typed !== "" && soleParameter(typed) === undefined;
  return (
    <Textarea
      {...inputProps(wiring)}
      autosize
      maxRows={6}
      spellCheck={false}
      autoComplete="off"
      classNames={{ input: concealable && !shown ? classes.concealed : undefined }}
      value={typed}
      placeholder={placeholder}
      onChange={(event) => onChange(event.target.value)}
      // A line break typed by habit could not be seen.
      onKeyDown={(event) =>
        event.key === "Enter" && !(event.shiftKey || event.ctrlKey || event.metaKey) && event.preventDefault()
      }
      rightSection={
        concealable && (
          <IconButton label={shown ? "Hide" : "Show"} icon={shown ? IconEyeOff : IconEye} onClick={() => setShown(!shown)} />
        )
      }
    />
  );
}
