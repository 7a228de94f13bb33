import type { Draft } from "../api/client";
import type { AffectedComponentEntity, Parameter, ParameterContext, ParameterContextEntity } from "../api/schema";
import type { User } from "../services/references";

/** What replies show for a sensitive value. In a request it means "unchanged". */
export const mask = "********";

/** What a user can set of a parameter. */
export interface Setting {
  /** Null if it is not set, or comes from assets. */
  value: string | null;
  assets: { id: string; name: string }[];
  description: string;
  sensitive: boolean;
}

export type ParameterField = `parameter:${string}`;

/** A context as a draft has it. Each of its own parameters is a field, which is null once it is deleted. */
export type ContextFields = { name: string; description: string; inherits: string[] } & {
  [field: ParameterField]: Setting | null | undefined;
};

const prefix = "parameter:";

export function fieldFor(name: string): ParameterField {
  return `${prefix}${name}`;
}

export function parameterOf(field: string): string | undefined {
  return field.startsWith(prefix) ? field.slice(prefix.length) : undefined;
}

/** Drafts compare settings as text, so all are built here, with their keys in one order. */
export function settingWith({ value = null, assets = [], description = "", sensitive = false }: Partial<Setting>): Setting {
  return { value, assets: assets.map(({ id, name }) => ({ id, name })), description, sensitive };
}

export function settingOf({ value, referencedAssets = [], description, sensitive }: Parameter): Setting {
  const assets = referencedAssets.map(({ id, name = id }) => ({ id, name }));
  return settingWith({ value: assets.length > 0 ? null : value, assets, description, sensitive });
}

export function parametersOf(entity: ParameterContextEntity | undefined): Parameter[] {
  return entity?.component?.parameters?.flatMap(({ parameter }) => parameter ?? []) ?? [];
}

export function contextFields(entity: ParameterContextEntity): ContextFields {
  const { name = "", description = "", inheritedParameterContexts = [] } = entity.component ?? {};
  const fields: ContextFields = { name, description, inherits: inheritedParameterContexts.map(({ id = "" }) => id) };
  for (const parameter of parametersOf(entity)) {
    if (!parameter.inherited) fields[fieldFor(parameter.name)] = settingOf(parameter);
  }
  return fields;
}

export function parameterRequest(name: string, setting: Setting | null | undefined): Draft<Parameter> {
  if (!setting) return { name };
  const { value, assets, description, sensitive } = setting;
  const content =
    assets.length > 0
      ? { referencedAssets: assets.map(({ id }) => ({ id })) }
      : value === null
        ? { valueRemoved: true }
        : { value };
  return { name, description, sensitive, ...content };
}

export function contextRequest(id: string, changes: Partial<ContextFields>): Draft<ParameterContext> {
  return {
    id,
    name: changes.name,
    description: changes.description,
    inheritedParameterContexts: changes.inherits?.map((id) => ({ id })),
    parameters: Object.keys(changes).flatMap((field) => {
      const name = parameterOf(field);
      return name === undefined ? [] : [{ parameter: parameterRequest(name, changes[fieldFor(name)]) }];
    }),
  };
}

/** A line of the table: a parameter as it will be once the draft is applied. */
export interface Row {
  name: string;
  setting: Setting;
  change?: "New" | "Changed" | "Overrides" | "Deleted";
  /** The parameter that groups see now. */
  live?: Parameter;
  /** It comes from another context, and the draft leaves it so. */
  inherited: boolean;
}

export function rowsOf(entity: ParameterContextEntity, changes: Partial<ContextFields>): Row[] {
  const rows = new Map<string, Row>(
    parametersOf(entity).map((live) => [
      live.name,
      { name: live.name, setting: settingOf(live), live, inherited: live.inherited },
    ]),
  );
  for (const field of Object.keys(changes)) {
    const name = parameterOf(field);
    if (name === undefined) continue;
    const [setting, was] = [changes[fieldFor(name)], rows.get(name)];
    if (setting) {
      rows.set(name, {
        name,
        setting,
        live: was?.live,
        inherited: false,
        change: !was ? "New" : was.inherited ? "Overrides" : "Changed",
      });
    } else if (was) rows.set(name, { ...was, change: "Deleted" });
  }
  return [...rows.values()];
}

/** Words a value that cannot stand for itself. A secret is never given away. */
export function standIn({ value, assets, sensitive }: Setting): string | undefined {
  if (assets.length > 0) return `${assets.length > 1 ? "Assets" : "Asset"}: ${assets.map(({ name }) => name).join(", ")}`;
  if (value === null) return "No value set";
  if (sensitive) return value === mask ? "Sensitive value set" : "New sensitive value";
  return value === "" ? "Empty string" : undefined;
}

export function nameProblem(name: string, taken: (name: string) => boolean): string | undefined {
  if (!/^[A-Za-z0-9 ._-]*$/.test(name)) return "A name has only letters, digits, spaces, dots, hyphens and underscores.";
  return taken(name) ? "The context has a parameter of this name already." : undefined;
}

export function userOf({ id = "", component, processGroup }: Draft<AffectedComponentEntity>): User {
  const { name = id, state = "", referenceType, validationErrors: problems = [] } = component ?? {};
  const kind = referenceType === "CONTROLLER_SERVICE" ? "service" : "processor";
  return { id, kind, name, state, problems, detail: processGroup ? `${kind} in ${processGroup.name}` : kind };
}
