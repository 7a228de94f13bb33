import type { Descriptor, Form } from "../api/schema";
import { entriesOf, type Fields } from "./fields";

/** One row of the list of properties. */
export interface Property {
  name: string;
  /** Its own declaration, or the one that all dynamic properties share. */
  descriptor: Descriptor;
  declared: boolean;
}

const undeclared: Descriptor = { name: "", description: "", kind: "text", required: false, expressions: "NONE" };
/** Nothing is known of the properties of a type that Runnel lacks, so they may hold anything. */
const unknown: Descriptor = { ...undeclared, expressions: "FLOWFILE_ATTRIBUTES", mayBeSensitive: true };

/** What a property that the user adds would be, if the type takes any. */
export function addable({ declaration }: Pick<Form, "declaration">): Descriptor | undefined {
  return declaration ? declaration.dynamicProperty : unknown;
}

function applies(descriptor: Descriptor, declared: ReadonlyMap<string, Descriptor>, values: Fields): boolean {
  return (descriptor.dependsOn ?? []).every(({ property, values: wanted }) => {
    const other = declared.get(property);
    const value = values[`property:${property}`] ?? other?.default;
    if (!other || value === undefined || !applies(other, declared, values)) return false;
    // A parameter or an expression may come to any value.
    return !wanted || /[#$]\{/.test(value) || wanted.some((each) => each.toLowerCase() === value.toLowerCase());
  });
}

/** The declared properties whose dependencies hold, then the others that are saved, then those just added. */
export function propertiesOf(form: Pick<Form, "declaration">, values: Fields): Property[] {
  const declared = new Map((form.declaration?.properties ?? []).map((descriptor) => [descriptor.name, descriptor]));
  const shared = addable(form) ?? undeclared;
  return [
    ...[...declared.values()]
      .filter((descriptor) => applies(descriptor, declared, values))
      .map((descriptor) => ({ name: descriptor.name, descriptor, declared: true })),
    ...entriesOf(values, "property")
      .filter(([name]) => !declared.has(name))
      .map(([name]) => ({ name, descriptor: shared, declared: false })),
  ];
}
