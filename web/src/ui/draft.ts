/** What the user put in a field, and what the server had there when they began. */
interface Edit {
  mine: unknown;
  base: unknown;
}

/** The fields that the user has changed. */
export type Edits = ReadonlyMap<string, Edit>;

/** A field that the user and someone else have both changed, to different values. */
export interface Conflict {
  field: string;
  mine: unknown;
  theirs: unknown;
}

type Fields = Readonly<Record<string, unknown>>;

/** Compares values that are JSON. A field that is missing equals one that is null. */
function same(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
}

export function withEdit(edits: Edits, saved: Fields, field: string, mine: unknown): Edits {
  const next = new Map(edits);
  const earlier = edits.get(field);
  if (same(mine, saved[field])) next.delete(field);
  // Typing on in a field must not hide that someone else has changed it.
  else next.set(field, { mine, base: earlier && !same(earlier.mine, saved[field]) ? earlier.base : saved[field] });
  return next;
}

export function withoutEdit(edits: Edits, field: string): Edits {
  return new Map([...edits].filter(([name]) => name !== field));
}

/** Takes the saved value as seen, so that the user's own will replace it. */
export function keepingMine(edits: Edits, saved: Fields, field: string): Edits {
  const edit = edits.get(field);
  return edit ? new Map(edits).set(field, { mine: edit.mine, base: saved[field] }) : edits;
}

/** Forgets what was sent, and keeps what was typed while it was on its way. */
export function afterSending(edits: Edits, sent: Fields, saved: Fields): Edits {
  let next = edits;
  for (const [field, value] of Object.entries(sent)) {
    next = same(edits.get(field)?.mine, value) ? withoutEdit(next, field) : keepingMine(next, saved, field);
  }
  return next;
}

export function changesOf(edits: Edits, saved: Fields): Fields {
  return Object.fromEntries([...edits].flatMap(([field, { mine }]) => (same(mine, saved[field]) ? [] : [[field, mine]])));
}

export function conflictsOf(edits: Edits, saved: Fields): Conflict[] {
  return [...edits].flatMap(([field, { mine, base }]) => {
    const theirs = saved[field];
    return same(base, theirs) || same(mine, theirs) ? [] : [{ field, mine, theirs }];
  });
}
