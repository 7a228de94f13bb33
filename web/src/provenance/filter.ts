import type { Draft } from "../api/client";
import type { BulkReplayRequest } from "../api/schema";

/** The fields that have a control of their own, with the server's names for them. */
const terms = { componentId: "Component ID", eventType: "Event Type", filename: "Filename", flowFileUuid: "FlowFile UUID" };
const fields = [...Object.keys(terms), "start", "end", "minSize", "maxSize", "component"] as Field[];

export type Field = keyof typeof terms | "start" | "end" | "minSize" | "maxSize" | "component";

/** A test of an attribute, or of any field of an event. */
export interface Condition {
  name: string;
  value: string;
  inverse: boolean;
}

export type Filter = Partial<Record<Field, string>> & { conditions: Condition[] };

export function filterIn(query: URLSearchParams): Filter {
  const filter: Filter = { conditions: [] };
  for (const field of fields) filter[field] = query.get(field) || undefined;
  for (const [key, value] of query) {
    const [, test, name] = /^(is|not)\.(.+)$/s.exec(key) ?? [];
    if (name) filter.conditions.push({ name, value, inverse: test === "not" });
  }
  return filter;
}

/** The filter as the query of an address. It is empty if the filter selects everything. */
export function queryOf(filter: Filter): Record<string, string> {
  const entries = [
    ...fields.map((field) => [field, filter[field]?.trim()]),
    ...filter.conditions.map(({ name, value, inverse }) => [`${inverse ? "not" : "is"}.${name.trim()}`, name.trim() && value]),
  ];
  return Object.fromEntries(entries.filter(([, value]) => value));
}

function allConditions(filter: Filter): Condition[] {
  const own = Object.entries(terms).map(([field, name]) => ({ name, value: filter[field as Field] ?? "", inverse: false }));
  return [...own.filter(({ value }) => value), ...filter.conditions];
}

/** Why a filter cannot be sent. To leave part of it out would widen the search, and a replay of it. */
export function problemOf(filter: Filter): string | undefined {
  const seen = new Set<string>();
  for (const condition of allConditions(filter)) {
    const name = condition.name.trim();
    if (!name && condition.value) return "A condition needs the name of an attribute or a field.";
    if (name && !condition.value) return `The condition on ${name} needs a value. Use * for any.`;
    if (name && seen.has(name)) return `A search takes one condition on ${name}.`;
    seen.add(name);
  }
  return undefined;
}

function withUnit(size: string | undefined): string | undefined {
  return size?.replace(/^\d+$/, "$& B");
}

/** What a search and a replay of it both send. */
export function requestOf(filter: Filter): Draft<Omit<BulkReplayRequest, "dryRun">> {
  return {
    searchTerms: Object.fromEntries(allConditions(filter).map(({ name, ...term }) => [name, term])),
    startDate: filter.start,
    endDate: filter.end,
    minimumFileSize: withUnit(filter.minSize),
    maximumFileSize: withUnit(filter.maxSize),
    exact: { component: filter.component },
  };
}
