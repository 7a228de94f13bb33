import type { Draft } from "../api/client";
import type { Form, FormChanges, ProcessorConfig } from "../api/schema";

/** The settings that are one field each, by their names in a request. */
export const settingLabels = {
  name: "Name",
  comments: "Comments",
  annotationData: "Rules",
  bulletinLevel: "Bulletin level",
  penaltyDuration: "Penalty duration",
  yieldDuration: "Yield duration",
  schedulingStrategy: "Scheduling strategy",
  schedulingPeriod: "Run schedule",
  concurrentlySchedulableTaskCount: "Concurrent tasks",
  executionNode: "Execution",
  runDurationMillis: "Run duration",
  retryCount: "Retry attempts",
  backoffMechanism: "Back-off policy",
  maxBackoffPeriod: "Longest back-off",
} as const;

export type Setting = keyof typeof settingLabels;

type Flag = "sensitive" | "terminate" | "retry";

/**
 * A form, flat, so that two people can change different properties or relationships without a conflict.
 * A property that is unset, and a flag that is off, are null or missing.
 */
export type Fields = { [S in Setting]: string } & {
  [property: `property:${string}`]: string | null | undefined;
  [flag: `${Flag}:${string}`]: true | null | undefined;
};

/** What the server shows in place of a secret. */
export const mask = "********";

const numeric: ReadonlySet<string> = new Set<Setting>(["concurrentlySchedulableTaskCount", "runDurationMillis", "retryCount"]);
const settings = Object.keys(settingLabels) as Setting[];
const flagLists = {
  sensitive: "sensitiveDynamicPropertyNames",
  terminate: "autoTerminatedRelationships",
  retry: "retriedRelationships",
} as const;

export function fieldsOf({ component, config }: Form): Fields {
  return Object.fromEntries([
    ...settings.map((setting) => [setting, String((setting === "name" ? component.name : config[setting]) ?? "")]),
    ...Object.entries(config.properties ?? {}).map(([name, value]) => [`property:${name}`, value]),
    ...Object.entries(flagLists).flatMap(([flag, list]) => (config[list] ?? []).map((name) => [`${flag}:${name}`, true])),
  ]);
}

/** The fields of one family, by the name of their property or relationship. */
export function entriesOf(fields: Partial<Fields>, family: "property" | Flag): [string, unknown][] {
  return Object.entries(fields).flatMap(([field, value]): [string, unknown][] =>
    field.startsWith(`${family}:`) ? [[field.slice(family.length + 1), value]] : [],
  );
}

/** The request that makes some changes. */
export function requestOf(changes: Partial<Fields>, values: Fields): Draft<FormChanges> & { config: Draft<ProcessorConfig> } {
  const config: Record<string, unknown> = {};
  for (const setting of settings) {
    const value = changes[setting];
    if (value !== undefined && setting !== "name") config[setting] = numeric.has(setting) ? Number(value) : value;
  }
  const properties = entriesOf(changes, "property");
  if (properties.length > 0) config.properties = Object.fromEntries(properties);
  for (const flag of Object.keys(flagLists) as Flag[]) {
    if (entriesOf(changes, flag).length === 0) continue;
    config[flagLists[flag]] = entriesOf(values, flag).flatMap(([name, on]) => (on ? [name] : []));
  }
  return { name: changes.name, config };
}

export function labelOf(field: string): string {
  const [, family, name = ""] = /^(\w+):(.*)$/s.exec(field) ?? [];
  if (family === undefined) return settingLabels[field as Setting];
  return family === "property" ? name : `${name} (${family})`;
}

/** The parameter's name, if a value is one reference and no more. */
export function soleParameter(value: string | null): string | undefined {
  const match = /^#\{(?:'([^'}]+)'|([^'}]+))\}$/.exec(value ?? "");
  return match?.[1] ?? match?.[2];
}
