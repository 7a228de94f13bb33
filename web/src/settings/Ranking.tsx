import { Group, Input, Select, Text } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconX } from "@tabler/icons-react";
import { type ReactNode, useId, useRef } from "react";
import { IconButton } from "../ui/IconButton";
import classes from "./settings.module.css";

interface Props {
  label: string;
  description: string;
  /** The name of the box that adds one, such as "Add a prioritizer". */
  adding: string;
  choices: { value: string; label: string }[];
  value: string[];
  onChange: (value: string[]) => void;
}

/** Chooses some of a list and puts them in order, by mouse or by keyboard. */
export function Ranking({ label, description, adding, choices, value, onChange }: Props): ReactNode {
  const id = useId();
  const adder = useRef<HTMLInputElement>(null);
  const left = choices.filter((choice) => !value.includes(choice.value));
  const move = (from: number, to: number, button: HTMLElement) => {
    if (to < 0 || to >= value.length) return;
    onChange(value.toSpliced(from, 1).toSpliced(to, 0, ...value.slice(from, from + 1)));
    // A row that moves in the page loses the focus.
    requestAnimationFrame(() => button.focus());
  };
  return (
    <Input.Wrapper role="group" label={label} labelElement="div" labelProps={{ id }} aria-labelledby={id}>
      {value.length > 0 && (
        <div className={classes.options} style={{ marginBottom: 6 }}>
          {value.map((each, at) => {
            const name = choices.find((choice) => choice.value === each)?.label ?? each;
            const mover = (to: number) => ({
              "aria-disabled": to < 0 || to >= value.length,
              opacity: to < 0 || to >= value.length ? 0.35 : 1,
              onClick: (event: { currentTarget: HTMLElement }) => move(at, to, event.currentTarget),
            });
            return (
              <Group key={each} gap={2} py={3} pr={4} wrap="nowrap">
                <Text size="sm" flex={1}>
                  {at + 1}. {name}
                </Text>
                <IconButton label={`Move ${name} up`} icon={IconArrowUp} {...mover(at - 1)} />
                <IconButton label={`Move ${name} down`} icon={IconArrowDown} {...mover(at + 1)} />
                <IconButton
                  label={`Remove ${name}`}
                  icon={IconX}
                  onClick={() => {
                    onChange(value.toSpliced(at, 1));
                    adder.current?.focus();
                  }}
                />
              </Group>
            );
          })}
        </div>
      )}
      <Select
        ref={adder}
        aria-label={adding}
        placeholder={adding}
        data={left}
        nothingFoundMessage="There are no more."
        value={null}
        onChange={(added) => added && onChange([...value, added])}
      />
      <Input.Description mt={5}>{description}</Input.Description>
    </Input.Wrapper>
  );
}
