import { Button, Text, Textarea, TextInput } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { type ReactNode, useId, useRef } from "react";
import { flushSync } from "react-dom";
import { ExpressionInput } from "../expression/ExpressionInput";
import type { Site } from "../expression/sample";
import { IconButton } from "../ui/IconButton";
import { type Condition, lackOf, newAction, newCondition, type Part, type Rule } from "./criteria";
import classes from "./RulesEditor.module.css";
import { useFinding, Verdict } from "./Verdict";

interface Props {
  site: Site;
  rule: Rule;
  onChange: (rule: Rule) => void;
  /** It was just made, so its name wants typing. */
  fresh: boolean;
  readOnly?: boolean;
  /** Go beside the name. */
  buttons: ReactNode;
}

export function RuleForm({ site, rule, onChange, fresh, readOnly, buttons }: Props): ReactNode {
  const lack = lackOf(rule);
  return (
    <div className={classes.form}>
      <div className={classes.title}>
        <TextInput
          label="Rule name"
          flex={1}
          value={rule.name ?? ""}
          readOnly={readOnly}
          autoFocus={fresh}
          onFocus={(event) => fresh && event.target.select()}
          onChange={(event) => onChange({ ...rule, name: event.target.value })}
        />
        {buttons}
      </div>
      <Textarea
        label="Rule comments"
        autosize
        maxRows={6}
        value={rule.comments ?? ""}
        readOnly={readOnly}
        onChange={(event) => onChange({ ...rule, comments: event.target.value || undefined })}
      />
      <Parts
        title="Conditions"
        hint="All must be true."
        noun="condition"
        parts={rule.conditions}
        create={newCondition}
        readOnly={readOnly}
        onChange={(conditions) => onChange({ ...rule, conditions })}
      >
        {(condition, number, change) => (
          <ConditionFields
            site={site}
            condition={condition}
            label={`Condition ${number}`}
            readOnly={readOnly}
            onChange={(expression) => change({ expression })}
          />
        )}
      </Parts>
      <Parts
        title="Actions"
        hint="They override properties of the same name."
        noun="action"
        parts={rule.actions}
        create={newAction}
        readOnly={readOnly}
        onChange={(actions) => onChange({ ...rule, actions })}
      >
        {({ attribute = "", value = "" }, number, change) => (
          <>
            <TextInput
              className={classes.attribute}
              aria-label={`Attribute of action ${number}`}
              placeholder="Attribute"
              value={attribute}
              readOnly={readOnly}
              onChange={(event) => change({ attribute: event.target.value, value })}
            />
            <div className={classes.expression}>
              <ExpressionInput
                {...site}
                label={`Value of action ${number}`}
                placeholder="Value"
                scope="attributes"
                value={value}
                readOnly={readOnly}
                onChange={(typed) => change({ value: typed })}
              />
            </div>
          </>
        )}
      </Parts>
      {lack && (
        <Text size="xs" c="var(--warning)">
          This rule is unfinished. {lack}
        </Text>
      )}
    </div>
  );
}

interface ConditionProps {
  site: Site;
  condition: Condition;
  label: string;
  readOnly?: boolean;
  onChange: (expression: string) => void;
}

function ConditionFields({ site, condition, label, readOnly, onChange }: ConditionProps): ReactNode {
  const id = useId();
  const finding = useFinding(site, [condition]);
  const failure = finding && "failure" in finding ? finding.failure : undefined;
  return (
    <>
      <div className={classes.expression}>
        <ExpressionInput
          {...site}
          condition
          label={label}
          placeholder="Such as ${filename:endsWith('.csv')}"
          scope="attributes"
          value={condition.expression ?? ""}
          invalid={failure !== undefined}
          describedBy={id}
          readOnly={readOnly}
          onChange={onChange}
        />
        {failure && <div className={classes.failure}>{failure}</div>}
      </div>
      <div id={id} className={classes.beside}>
        <Verdict finding={finding} words={["True", "False", "Error"]} />
      </div>
    </>
  );
}

interface PartsProps<T> {
  title: string;
  hint: string;
  noun: string;
  parts: T[];
  create: () => T;
  readOnly?: boolean;
  onChange: (parts: T[]) => void;
  children: (part: T, number: number, change: (to: Partial<T>) => void) => ReactNode;
}

function Parts<T extends Part>({ title, hint, noun, parts, create, readOnly, onChange, children }: PartsProps<T>): ReactNode {
  const adder = useRef<HTMLButtonElement>(null);
  const add = () => {
    flushSync(() => onChange([...parts, create()]));
    adder.current?.previousElementSibling?.querySelector<HTMLElement>("input, textarea, [role=textbox]")?.focus();
  };
  const remove = (part: T) => {
    onChange(parts.filter((each) => each !== part));
    adder.current?.focus();
  };
  return (
    <fieldset className={classes.parts}>
      <legend>
        {title} <span>{hint}</span>
      </legend>
      {parts.map((part, at) => (
        <div key={part.id} className={classes.part}>
          {children(part, at + 1, (to) => onChange(parts.with(at, { ...part, ...to })))}
          {!readOnly && <IconButton label={`Remove ${noun} ${at + 1}`} icon={IconX} mt={4} onClick={() => remove(part)} />}
        </div>
      ))}
      {!readOnly && (
        <Button ref={adder} variant="default" size="xs" w="fit-content" leftSection={<IconPlus size={14} />} onClick={add}>
          Add {noun}
        </Button>
      )}
    </fieldset>
  );
}
