// Which properties hold SQL, RecordPath or Jolt.

import type { Form } from "../api/schema";
import type { Language } from "../expression/code/tokens";
import type { Fields } from "./fields";
import type { Property } from "./properties";

const languages: Record<string, Language> = { "SQL query": "sql", RecordPath: "recordpath", "Jolt specification": "jolt" };
const readerApi = "org.apache.nifi.serialization.RecordReaderFactory";
const [strategy, joltTransform] = ["Replacement Value Strategy", "Jolt Transform"];

/** Whether the names of added properties are RecordPaths. */
export const isNamedByPath = ({ descriptor, declared }: Omit<Property, "name">): boolean =>
  !declared && descriptor.name === "RecordPath";

export function languageOf(property: Omit<Property, "name">, values: Fields): Language | undefined {
  if (isNamedByPath(property) && values[`property:${strategy}`] === "record-path-value") return "recordpath";
  return languages[property.descriptor.kind];
}

/** The service that reads the sample: "" if the type reads JSON by itself, and undefined if there is no one such service. */
export function readerOf({ declaration }: Pick<Form, "declaration">, values: Fields): string | undefined {
  const properties = declaration?.properties ?? [];
  const [first, second] = properties.filter(({ service }) => service === readerApi);
  if (!first) return properties.some(({ name }) => name === joltTransform) ? "" : undefined;
  return (!second && values[`property:${first.name}`]) || undefined;
}

/** Whether the Advanced tab shows a property: it is code, or it says how code is read. */
export function isAdvanced(property: Property): boolean {
  return property.descriptor.kind in languages || isNamedByPath(property) || [strategy, joltTransform].includes(property.name);
}

export function hasAdvanced({ declaration }: Pick<Form, "declaration">): boolean {
  const { properties = [], dynamicProperty: descriptor } = declaration ?? {};
  return (
    properties?.some(({ kind }) => kind in languages) ||
    Boolean(descriptor && isAdvanced({ name: "", descriptor, declared: false }))
  );
}
