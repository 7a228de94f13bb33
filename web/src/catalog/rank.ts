export interface Searchable {
  name: string;
  tags: string[];
  description: string;
}

/** "InvokeHTTP" gives "invoke" and "http". */
function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** Whether a term is the starts of some words in order, as "genff" is of GenerateFlowFile. */
function abbreviates(term: string, [word, ...rest]: string[]): boolean {
  if (term === "" || word === undefined) return term === "";
  for (let length = 1; length <= term.length && word[length - 1] === term[length - 1]; length++) {
    if (abbreviates(term.slice(length), rest)) return true;
  }
  return abbreviates(term, rest);
}

function scoreTerm({ name, tags, description }: Searchable, term: string): number {
  const words = wordsOf(name);
  if (words.some((_, at) => words.slice(at).join("").startsWith(term))) return 60;
  if (tags.includes(term)) return 40;
  if (name.toLowerCase().includes(term)) return 30;
  if (tags.some((tag) => ` ${tag}`.includes(` ${term}`))) return 25;
  if (words[0]?.[0] === term[0] && abbreviates(term, words)) return 20;
  return description.toLowerCase().includes(term) ? 10 : 0;
}

function score(item: Searchable, terms: string[]): number {
  const [name, joined] = [item.name.toLowerCase(), terms.join("")];
  if (name === joined) return 3000;
  if (name.startsWith(joined)) return 2000;
  const scores = terms.map((term) => scoreTerm(item, term));
  return scores.includes(0) ? 0 : scores.reduce((sum, each) => sum + each);
}

/**
 * The items that match every word of a query, best first: by name, then by tag, then by description.
 * Among equals, the `recent` names come first, and then the shortest. With no query, the rest keep their order.
 */
export function rank<Item extends Searchable>(items: readonly Item[], query: string, recent: string[] = []): Item[] {
  // A pasted full name is matched by its last part.
  const terms = query
    .toLowerCase()
    .trim()
    .replace(/^(\w+\.){2,}/, "")
    .split(/\s+/)
    .filter(Boolean);
  const age = ({ name }: Item) => (recent.includes(name) ? recent.indexOf(name) : recent.length);
  if (terms.length === 0) return items.toSorted((a, b) => age(a) - age(b));
  return items
    .map((item) => ({ item, points: score(item, terms) }))
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points || age(a.item) - age(b.item) || a.item.name.length - b.item.name.length)
    .map(({ item }) => item);
}

/** The tags that most items have, leaving out those that would not narrow the list. */
export function commonTags(items: readonly Searchable[], limit: number): string[] {
  const uses = new Map<string, number>();
  for (const tag of items.flatMap(({ tags }) => tags)) uses.set(tag, (uses.get(tag) ?? 0) + 1);
  return [...uses]
    .filter(([, count]) => count < items.length)
    .sort(([a, countOfA], [b, countOfB]) => countOfB - countOfA || a.localeCompare(b))
    .slice(0, limit)
    .map(([tag]) => tag);
}
