// UpdateAttribute's rules, and the XML in which NiFi keeps them.

import { branch, type Element, leaf, parseXml } from "./xml";

export type Policy = "USE_CLONE" | "USE_ORIGINAL";

export interface Part {
  /** NiFi needs one that no sibling has. */
  id: string;
  /** Elements and comments that mean nothing here, as they were written. */
  others: string[];
}

export interface Condition extends Part {
  expression?: string;
}

export interface Action extends Part {
  attribute?: string;
  value?: string;
}

export interface Rule extends Part {
  name?: string;
  comments?: string;
  conditions: Condition[];
  actions: Action[];
}

export interface Criteria {
  policy: Policy;
  rules: Rule[];
  others: string[];
  /** What surrounds the root, such as the XML declaration. */
  before: string;
  after: string;
}

/** A version 4 UUID. Browsers have `randomUUID` only on secure pages. */
function newId(): string {
  const digits = crypto.getRandomValues(new Uint8Array(36));
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, (_, at: number) => ((digits[at] as number) % 16).toString(16));
}

function textOf([first, second]: Element[]): string | undefined {
  if (second) throw second.refuse(`<${second.name}> is repeated`);
  return first?.text();
}

/** Gives an id to each part that has none, or the same as an earlier one. */
function identified<T extends Part>(parts: T[]): T[] {
  const seen = new Set([""]);
  return parts.map((part) => {
    const id = seen.has(part.id) ? newId() : part.id;
    seen.add(id);
    return { ...part, id };
  });
}

function readCondition(element: Element): Condition {
  const { id, expression, others } = element.parts("id", "expression");
  return { id: textOf(id) ?? "", expression: textOf(expression), others };
}

function readAction(element: Element): Action {
  const { id, attribute, value, others } = element.parts("id", "attribute", "value");
  return { id: textOf(id) ?? "", attribute: textOf(attribute), value: textOf(value), others };
}

function readRule(element: Element): Rule {
  const { id, name, comments, conditions, actions, others } = element.parts("id", "name", "comments", "conditions", "actions");
  return {
    id: textOf(id) ?? "",
    name: textOf(name),
    comments: textOf(comments),
    conditions: identified(conditions.map(readCondition)),
    actions: identified(actions.map(readAction)),
    others,
  };
}

/** Throws `Unreadable` for XML that `writeCriteria` could not give back. */
export function readCriteria(xml: string): Criteria {
  if (xml.trim() === "") return { policy: "USE_CLONE", rules: [], others: [], before: "", after: "" };
  const { before, root, after } = parseXml(xml);
  if (root.name !== "criteria") throw root.refuse(`rules are in <criteria>, not in <${root.name}>`);
  const { flowFilePolicy, rules, others } = root.parts("flowFilePolicy", "rules");
  const policy = textOf(flowFilePolicy)?.trim() || "USE_CLONE";
  if (policy !== "USE_CLONE" && policy !== "USE_ORIGINAL") {
    throw (flowFilePolicy[0] ?? root).refuse("the policy is neither USE_CLONE nor USE_ORIGINAL");
  }
  return { policy, rules: identified(rules.map(readRule)), others, before, after };
}

function linesOf({ id, name, comments, conditions, actions, others }: Rule): string[] {
  return branch("rules", [
    ...actions.flatMap((each) =>
      branch("actions", [
        ...leaf("attribute", each.attribute),
        ...leaf("id", each.id),
        ...leaf("value", each.value),
        ...each.others,
      ]),
    ),
    ...leaf("comments", comments),
    ...conditions.flatMap((each) =>
      branch("conditions", [...leaf("expression", each.expression), ...leaf("id", each.id), ...each.others]),
    ),
    ...leaf("id", id),
    ...leaf("name", name),
    ...others,
  ]);
}

/** Writes in NiFi's order and layout, so that an edit changes only its own lines. With nothing to say, it is empty. */
export function writeCriteria({ policy, rules, others, before, after }: Criteria): string {
  if (policy === "USE_CLONE" && rules.length + others.length === 0 && before + after === "") return "";
  return (
    before + branch("criteria", [...leaf("flowFilePolicy", policy), ...rules.flatMap(linesOf), ...others]).join("\n") + after
  );
}

export const newCondition = (): Condition => ({ id: newId(), expression: "", others: [] });
export const newAction = (): Action => ({ id: newId(), attribute: "", value: "", others: [] });

function freeName(wanted: string, rules: Rule[]): string {
  const taken = new Set(rules.map(({ name }) => name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
  return name;
}

export function newRule(rules: Rule[]): Rule {
  return { id: newId(), name: freeName("New rule", rules), conditions: [newCondition()], actions: [newAction()], others: [] };
}

export function copyOf(rule: Rule, rules: Rule[]): Rule {
  const renewed = <T extends Part>(part: T): T => ({ ...part, id: newId() });
  return {
    ...renewed(rule),
    name: freeName(`Copy of ${rule.name ?? ""}`, rules),
    conditions: rule.conditions.map(renewed),
    actions: rule.actions.map(renewed),
  };
}

/** All that a search looks at. */
export function textsOf({ name, comments, conditions, actions }: Rule): (string | undefined)[] {
  return [
    name,
    comments,
    ...conditions.map((each) => each.expression),
    ...actions.flatMap((each) => [each.attribute, each.value]),
  ];
}

/** What a rule still needs before the processor can run, if anything. */
export function lackOf({ name, conditions, actions }: Rule): string | undefined {
  if (!name?.trim()) return "It needs a name.";
  if (conditions.length === 0) return "It needs a condition.";
  if (conditions.some(({ expression }) => !expression?.trim())) return "Each condition needs an expression.";
  if (actions.length === 0) return "It needs an action.";
  if (actions.some(({ attribute, value }) => !attribute?.trim() || value === undefined))
    return "Each action needs an attribute and a value.";
  return undefined;
}
