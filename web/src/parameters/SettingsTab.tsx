import { Anchor, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { ParameterContextEntity } from "../api/schema";
import lists from "../services/services.module.css";
import { Subheading } from "../services/Users";
import { Comments, Field } from "../settings/Field";
import type { Form } from "../settings/form";
import { Ranking } from "../settings/Ranking";
import layout from "../settings/settings.module.css";
import { links } from "../ui/location";
import type { ContextFields } from "./changes";

export const contextLabels = { name: "Name", description: "Description", inherits: "Inherited contexts" };

interface Props {
  context: ParameterContextEntity;
  draft: Pick<Form<Pick<ContextFields, keyof typeof contextLabels>>, "values" | "set">;
  choices: { value: string; label: string }[];
}

export function SettingsTab({ context, draft: { values, set }, choices }: Props): ReactNode {
  const form = { values, set, labels: contextLabels };
  const groups = context.component?.boundProcessGroups ?? [];
  return (
    <div className={layout.columns} style={{ maxWidth: 1100 }}>
      <fieldset className={layout.fields} disabled={!context.permissions?.canWrite}>
        <Field form={form} field="name" />
        <Comments form={form} field="description" />
        <Ranking
          label={contextLabels.inherits}
          description="The context's own parameters win, and then those of the first here that has the name."
          adding="Inherit from a context"
          choices={choices.filter(({ value }) => value !== context.id)}
          value={values.inherits}
          onChange={(ids) => set("inherits", ids)}
        />
      </fieldset>
      <div className={layout.column}>
        <Subheading>Process groups</Subheading>
        {groups.length > 0 && (
          <ul className={lists.list} aria-label="Process groups">
            {groups.map(({ id, component, parameterContext: own }) => (
              <li key={id}>
                <Anchor inherit underline="always" href={links.group(id)}>
                  {component?.name ?? id}
                </Anchor>{" "}
                <span className={layout.mark}>
                  {own?.id !== context.id && `through ${own?.component?.name ?? "another context"}`}
                </span>
              </li>
            ))}
          </ul>
        )}
        <Text size="sm" c="dimmed">
          {groups.length === 0 && "No group uses this context. "}To bind a group to it, configure the group on the canvas.
        </Text>
      </div>
    </div>
  );
}
