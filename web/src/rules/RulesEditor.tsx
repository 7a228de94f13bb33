import { Group, SegmentedControl, Select, Text, Textarea } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";
import { SampleMenu } from "../expression/SampleMenu";
import { type Criteria, type Policy, readCriteria, writeCriteria } from "./criteria";
import { RuleBrowser } from "./RuleBrowser";
import classes from "./RulesEditor.module.css";
import { Unreadable } from "./xml";

interface Props {
  processorId: string;
  groupId: string;
  value: string;
  onChange: (value: string) => void;
  readOnly?: boolean;
}

const policies: { value: Policy; label: string; effect: string }[] = [
  { value: "USE_CLONE", label: "Use clone", effect: "Each matching rule gets a FlowFile of its own." },
  { value: "USE_ORIGINAL", label: "Use original", effect: "All matching rules apply to the one FlowFile, in order." },
];

function tryReading(xml: string): Criteria | Unreadable {
  try {
    return readCriteria(xml);
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

/** Edits UpdateAttribute's rules, which the processor keeps as XML in its annotation data. */
export function RulesEditor({ processorId, groupId, value, onChange, readOnly }: Props): ReactNode {
  const site = { processorId, groupId, readOnly };
  // What was written here need not be read again at each key.
  const [written, setWritten] = useState<{ xml: string; criteria: Criteria }>();
  const read = useMemo(() => (written?.xml === value ? written.criteria : tryReading(value)), [written, value]);
  const criteria = read instanceof Unreadable ? undefined : read;
  const [wanted, setWanted] = useState("Form");
  const form = wanted === "Form" ? criteria : undefined;

  const change = (changed: Criteria) => {
    const xml = writeCriteria(changed);
    setWritten({ xml, criteria: changed });
    onChange(xml);
  };

  return (
    <div className={classes.editor}>
      <Group gap="xs" wrap="nowrap">
        {form && (
          <>
            <Select
              size="xs"
              label="FlowFile policy"
              classNames={{ root: classes.policy }}
              data={policies}
              value={form.policy}
              readOnly={readOnly}
              onChange={(policy) => change({ ...form, policy: policy as Policy })}
            />
            <Text size="xs" c="dimmed" flex={1}>
              {policies.find((policy) => policy.value === form.policy)?.effect}
            </Text>
            <SampleMenu site={site} lead="Tried on" />
          </>
        )}
        {read instanceof Unreadable && (
          <Text size="sm" c="var(--warning)" className="user-text" role="status">
            The form cannot show this XML, so it is kept as it is. {read.message}
          </Text>
        )}
        <SegmentedControl
          size="xs"
          ml="auto"
          flex="none"
          aria-label="View of the rules"
          data={[{ value: "Form", label: "Form", disabled: !criteria }, "XML"]}
          value={form ? "Form" : "XML"}
          onChange={setWanted}
        />
      </Group>
      {form ? (
        <RuleBrowser site={site} rules={form.rules} readOnly={readOnly} onChange={(rules) => change({ ...form, rules })} />
      ) : (
        <Textarea
          aria-label="Rules as XML"
          classNames={{ root: classes.xml }}
          spellCheck={false}
          value={value}
          readOnly={readOnly}
          onChange={(event) => {
            // The key that mends the XML must not take the text area away.
            setWanted("XML");
            onChange(event.target.value);
          }}
        />
      )}
    </div>
  );
}
