export interface AttributeRow {
  name: string;
  /** Undefined if it was removed. */
  value?: string;
  /** What it was, if it was changed or removed. */
  was?: string;
  change?: "added" | "changed" | "removed";
}

const collator = new Intl.Collator(undefined, { numeric: true });

/** Lists attributes by name, with what happened to each since `before`. */
export function attributeRows(attributes: Record<string, string>, before = attributes): AttributeRow[] {
  // Maps, since an attribute may be called "constructor".
  const [now, then] = [new Map(Object.entries(attributes)), new Map(Object.entries(before))];
  return [...new Set([...now.keys(), ...then.keys()])].sort(collator.compare).map((name): AttributeRow => {
    const [value, was] = [now.get(name), then.get(name)];
    if (value === was) return { name, value };
    return { name, value, was, change: value === undefined ? "removed" : was === undefined ? "added" : "changed" };
  });
}

/** Whether a row has a text, in any case. "name=value" finds that pair. */
export function rowHas({ name, value, was }: AttributeRow, text: string): boolean {
  const sought = text.toLowerCase();
  return [value, was].some((each) => each !== undefined && `${name}=${each}`.toLowerCase().includes(sought));
}
