import { Anchor, Button, Group, Text } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconCopy, IconPlus, IconTrash } from "@tabler/icons-react";
import { type ReactNode, useRef, useState } from "react";
import type { Site } from "../expression/sample";
import { Empty } from "../ui/Empty";
import { FilterInput, matcherOf } from "../ui/FilterInput";
import { IconButton } from "../ui/IconButton";
import { copyOf, newRule, type Rule, textsOf } from "./criteria";
import { RuleForm } from "./RuleForm";
import { RuleList } from "./RuleList";
import classes from "./RulesEditor.module.css";

interface Props {
  site: Site;
  rules: Rule[];
  onChange: (rules: Rule[]) => void;
  readOnly?: boolean;
}

/** A button that is truly disabled would drop the focus when its rule reaches the end. */
const unavailable = (so: boolean) => so && { "aria-disabled": true, "data-disabled": true, bg: "transparent" };

/** The list of rules, beside the one that is selected. */
export function RuleBrowser({ site, rules, onChange, readOnly }: Props): ReactNode {
  const side = useRef<HTMLDivElement>(null);
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState<{ id?: string; fresh?: boolean }>({});
  const [deleted, setDeleted] = useState<{ rule: Rule; place: number }[]>([]);
  const matches = matcherOf(search);
  // A rule that is being edited stays, even once it no longer has what was searched for.
  const shown = rules
    .map((rule, place) => ({ rule, place }))
    .filter(({ rule }) => !search || rule.id === chosen.id || matches(...textsOf(rule)));
  const at = Math.max(
    0,
    shown.findIndex(({ rule }) => rule.id === chosen.id),
  );
  const [above, current, below] = [shown[at - 1], shown[at], shown[at + 1]];
  const restorable = deleted.findLast(({ rule }) => !rules.some(({ id }) => id === rule.id));

  const insert = (rule: Rule, place: number, fresh = true) => {
    onChange(rules.toSpliced(place, 0, rule));
    setChosen({ id: rule.id, fresh });
  };
  const move = (from: number, to: number) => {
    const rule = rules[from] as Rule;
    onChange(rules.toSpliced(from, 1).toSpliced(to, 0, rule));
    setChosen({ id: rule.id });
  };
  const remove = (entry: { rule: Rule; place: number }) => {
    onChange(rules.toSpliced(entry.place, 1));
    setDeleted([...deleted, entry]);
    setChosen({ id: (below ?? above)?.rule.id });
    // The button that was pressed goes with its rule.
    side.current?.querySelector<HTMLElement>(shown.length > 1 ? "[role=listbox]" : "input")?.focus();
  };
  const find = (text: string) => {
    setSearch(text);
    if (text) setChosen(current && matcherOf(text)(...textsOf(current.rule)) ? { id: current.rule.id } : {});
  };

  const buttons = current && !readOnly && (
    <Group gap={2} wrap="nowrap" pb={4}>
      <IconButton
        label="Move rule up"
        icon={IconArrowUp}
        {...unavailable(!above)}
        onClick={() => above && move(current.place, above.place)}
      />
      <IconButton
        label="Move rule down"
        icon={IconArrowDown}
        {...unavailable(!below)}
        onClick={() => below && move(current.place, below.place)}
      />
      <IconButton label="Copy rule" icon={IconCopy} onClick={() => insert(copyOf(current.rule, rules), current.place + 1)} />
      <IconButton label="Delete rule" icon={IconTrash} onClick={() => remove(current)} />
    </Group>
  );

  return (
    <div className={classes.browser}>
      <div ref={side} className={classes.side}>
        <Group gap={6} wrap="nowrap">
          <FilterInput
            placeholder="Search rules"
            size="xs"
            flex={1}
            value={search}
            onChange={find}
            onKeyDown={(event) => event.key === "Enter" && !event.ctrlKey && !event.metaKey && event.preventDefault()}
          />
          {!readOnly && (
            <Button
              variant="default"
              size="xs"
              leftSection={<IconPlus size={14} />}
              onClick={() => insert(newRule(rules), rules.length)}
            >
              Add rule
            </Button>
          )}
        </Group>
        {current ? (
          <RuleList
            site={site}
            shown={shown}
            selected={current.rule}
            onSelect={({ id }) => setChosen({ id })}
            onMove={readOnly ? undefined : move}
          />
        ) : (
          <div className={classes.list}>
            <Empty>{rules.length > 0 ? "No rule has this text." : "No rules yet."}</Empty>
          </div>
        )}
        {restorable && (
          <Group gap={6} wrap="nowrap" role="status">
            <Text size="xs" c="dimmed" truncate>
              Deleted {restorable.rule.name || "a rule"}.
            </Text>
            <Anchor
              component="button"
              type="button"
              size="xs"
              flex="none"
              onClick={() => insert(restorable.rule, restorable.place, false)}
            >
              Put it back
            </Anchor>
          </Group>
        )}
      </div>
      {current ? (
        <RuleForm
          key={current.rule.id}
          site={site}
          rule={current.rule}
          fresh={chosen.fresh === true && chosen.id === current.rule.id}
          readOnly={readOnly}
          buttons={buttons}
          onChange={(rule) => {
            onChange(rules.with(current.place, rule));
            setChosen({ id: rule.id });
          }}
        />
      ) : (
        <Empty>A rule sets attributes only on the FlowFiles that meet its conditions.</Empty>
      )}
    </div>
  );
}
