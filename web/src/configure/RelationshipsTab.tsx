import { Checkbox, Group, Text } from "@mantine/core";
import { IconArrowRight } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { FormRelationship } from "../api/schema";
import { Empty } from "../ui/Empty";
import { Loading } from "../ui/Loaded";
import classes from "./configure.module.css";
import { Row } from "./Row";
import { SettingRow } from "./SettingRow";
import { type Editor, problemAt } from "./useEditor";

const backoffs = [
  { value: "PENALIZE_FLOWFILE", label: "Penalize", description: "The FlowFile waits, and others go past it." },
  { value: "YIELD_PROCESSOR", label: "Yield", description: "The whole processor waits, so order is kept." },
];

export function RelationshipsTab({ editor }: { editor: Editor }): ReactNode {
  const { check, draft } = editor;
  if (!check) return !editor.checkFailure && <Loading />;
  const retries =
    check.relationships.some(({ name }) => draft.values[`retry:${name}`]) ||
    check.problems.some(({ setting }) => setting === "retryCount" || setting === "maxBackoffPeriod");
  return (
    <div className={classes.rows}>
      {check.relationships.length === 0 && <Empty>This processor has no relationships.</Empty>}
      {check.relationships.map((relationship) => (
        <Relationship key={relationship.name} editor={editor} relationship={relationship} />
      ))}
      {retries && (
        <>
          <h3 className={classes.heading}>Retries</h3>
          <SettingRow
            editor={editor}
            setting="retryCount"
            input={{ unit: "" }}
            help="After the last one, the FlowFile takes the relationship."
          />
          <SettingRow editor={editor} setting="backoffMechanism" input={backoffs} help="What waits between attempts." />
          <SettingRow
            editor={editor}
            setting="maxBackoffPeriod"
            input="duration"
            help="The wait starts at the penalty or yield duration, and doubles each time up to this."
          />
        </>
      )}
    </div>
  );
}

function Relationship({ editor, relationship }: { editor: Editor; relationship: FormRelationship }): ReactNode {
  const { name, description, destinations, endsUnlessConnected } = relationship;
  const { values, changes, set } = editor.draft;
  const connected = destinations.length > 0;
  const terminated = Boolean(values[`terminate:${name}`]);
  return (
    <Row
      label={name}
      help={description}
      edited={`terminate:${name}` in changes || `retry:${name}` in changes}
      problem={problemAt(editor, "relationship", name)}
      readOnly={editor.readOnly}
    >
      {({ describedBy, readOnly }) => (
        <Group gap="lg" mih={36} wrap="nowrap">
          <Checkbox
            label="Terminate"
            aria-label={`Terminate ${name}`}
            aria-describedby={describedBy}
            // One that was ticked before someone connected it must stay within reach.
            disabled={readOnly || (connected ? !terminated : endsUnlessConnected)}
            checked={terminated || (!connected && Boolean(endsUnlessConnected))}
            onChange={(event) => set(`terminate:${name}`, event.target.checked || null)}
          />
          <Checkbox
            label="Retry"
            aria-label={`Retry ${name}`}
            disabled={readOnly}
            checked={Boolean(values[`retry:${name}`])}
            onChange={(event) => set(`retry:${name}`, event.target.checked || null)}
          />
          <Text size="xs" c="dimmed" className={classes.destinations}>
            {connected && <IconArrowRight size={14} />}
            {connected ? `Connected to ${destinations.join(", ")}` : endsUnlessConnected && "Terminated unless it is connected"}
          </Text>
        </Group>
      )}
    </Row>
  );
}
