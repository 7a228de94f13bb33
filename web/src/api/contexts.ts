import type { ParameterContextsEntity } from "./schema";

/** The contexts by name. One that the user may not read is named by its id. */
export function contextChoices(list: ParameterContextsEntity | undefined): { value: string; label: string }[] {
  return (list?.parameterContexts ?? [])
    .map(({ id = "", component }) => ({ value: id, label: component?.name ?? id }))
    .sort((a, b) => a.label.localeCompare(b.label));
}
