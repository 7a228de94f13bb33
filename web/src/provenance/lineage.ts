import type { FamilyTree, ProvenanceNode } from "../api/schema";

/** An event, or a FlowFile at the moment that it was made. */
export interface Step {
  /** An event's id, or a FlowFile's uuid. */
  id: string;
  /** An event's type, or FLOWFILE. */
  type: string;
  uuid: string;
  componentId: string;
  componentName: string;
  millis: number;
  /** The place of its event in the order of time, from 0. */
  moment: number;
  /** The steps that lead to it. */
  from: Step[];
  /** The length of the longest way to it. */
  depth: number;
}

/** The events of some trees, oldest first. A tree lists only the relatives that it has, so those are united. */
function eventsIn(trees: FamilyTree[]): ProvenanceNode[] {
  const unite = (a: string[] = [], b: string[] = []) => [...new Set([...a, ...b])];
  const events = new Map<string, ProvenanceNode>();
  for (const node of trees.flatMap(({ nodes }) => nodes).filter(({ type }) => type === "EVENT")) {
    const { parentUuids, childUuids } = events.get(node.id) ?? {};
    events.set(node.id, {
      ...node,
      parentUuids: unite(parentUuids, node.parentUuids),
      childUuids: unite(childUuids, node.childUuids),
    });
  }
  return [...events.values()].sort((a, b) => Number(a.id) - Number(b.id));
}

/**
 * Joins trees that overlap into one lineage, in which a step comes after all that lead to it.
 * The trees' own links would pass over the events that only another tree has.
 */
export function stepsOf(trees: FamilyTree[], { downloads }: { downloads: boolean }): Step[] {
  const described = new Map(trees.flatMap(({ events }) => events.map((event) => [event.id, event] as const)));
  const reached = new Map<string, Step>();
  const steps: Step[] = [];
  const events = eventsIn(trees).filter(({ eventType }) => downloads || eventType !== "DOWNLOAD");
  for (const [moment, node] of events.entries()) {
    const { id, flowFileUuid: uuid, eventType: type = "UNKNOWN", parentUuids = [], childUuids = [], millis } = node;
    const { componentId = "", componentName = "" } = described.get(id) ?? {};
    const made = (type === "CREATE" || type === "RECEIVE") && !reached.has(uuid) ? [uuid] : childUuids;
    const passing = [uuid, ...parentUuids];
    const from = [...new Set(passing.flatMap((each) => reached.get(each) ?? []))];
    const depth = from.reduce((deepest, step) => Math.max(deepest, step.depth + 1), 0);
    const event = { id, type, uuid, componentId, componentName, millis, moment, from, depth };
    steps.push(event);
    for (const each of passing) reached.set(each, event);
    for (const child of made) {
      const born = { ...event, id: child, type: "FLOWFILE", uuid: child, from: [event], depth: depth + 1 };
      steps.push(born);
      reached.set(child, born);
    }
  }
  return steps;
}

/** A FlowFile's own steps, with the event that made it and those that it went into. */
export function lifeOf(steps: Step[], uuid: string): Step[] {
  const maker = steps.find(({ id }) => id === uuid)?.from[0];
  const joins = (step: Step) => step.type === "JOIN" && step.from.some((before) => before.uuid === uuid);
  return steps.filter((step) => step.uuid === uuid || step === maker || joins(step));
}
