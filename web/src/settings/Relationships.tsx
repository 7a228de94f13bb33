import { Checkbox, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Form } from "./form";
import type { ConnectionFields } from "./QueueSettings";
import type { Way } from "./routes";
import classes from "./settings.module.css";

export const noRelationship = "Choose at least one relationship.";

function markOf({ leadsTo, terminated }: Way): string | undefined {
  if (leadsTo.length > 0) return `Connected to ${leadsTo[0]}${leadsTo.length > 1 ? ` and ${leadsTo.length - 1} more` : ""}`;
  return terminated ? "Terminated" : undefined;
}

/** Chooses which of a processor's relationships a connection takes. */
export function Relationships({ form, ways }: { form: Form<ConnectionFields>; ways: Way[] }): ReactNode {
  const chosen = form.values.selectedRelationships;
  const lost = chosen.filter((name) => !ways.some((way) => way.name === name));
  const all: Way[] = [
    ...ways,
    ...lost.map((name) => ({ name, description: "The source does not list it.", leadsTo: [], terminated: false })),
  ];
  const taken = ways.filter((way) => chosen.includes(way.name));
  return (
    <Checkbox.Group
      label={form.labels.selectedRelationships}
      value={chosen}
      onChange={(names) => form.set("selectedRelationships", names.toSorted())}
    >
      <div className={classes.options}>
        {all.map((way) => (
          <Checkbox
            key={way.name}
            value={way.name}
            data-autofocus={way.name === (chosen[0] ?? all[0]?.name) || undefined}
            description={way.description}
            label={
              <>
                <b>{way.name}</b> <span className={classes.mark}>{markOf(way)}</span>
              </>
            }
          />
        ))}
        {all.length === 0 && (
          <Text size="sm" c="dimmed">
            The source has no relationships. Configure it first.
          </Text>
        )}
      </div>
      <Text size="xs" c="dimmed" mt={5}>
        {taken.some((way) => way.leadsTo.length > 0) && "Each connection of a relationship gets its own copy of a FlowFile. "}
        {taken.some((way) => way.terminated) && "A relationship that is connected is no longer terminated."}
      </Text>
    </Checkbox.Group>
  );
}
