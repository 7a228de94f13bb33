import Papa from "papaparse";

export const delimiters: Record<string, string> = { "\t": "Tab", ";": "Semicolon", ",": "Comma", "|": "Bar" };

/** What the start of a table says about all of it. */
export interface Heading {
  /** Rows above the header. */
  titles: string[];
  names: string[];
}

export interface Rows {
  rows: string[][];
  /** A quote was left open or stands alone, so rows may have run together. */
  badQuotes: boolean;
}

const sampledRows = 200;
const mostTitles = 10;
/** Excel reads a first line such as "sep=;" as the delimiter. */
const declaration = /^sep=(.)\n/;

function isBlank(cell: string): boolean {
  return cell.trim() === "";
}

/** Reads text whose lines end in \n. Rows with nothing in them are left out. */
export function rowsOf(text: string, delimiter: string, limit = 0): Rows {
  // Papa takes a quote after a space for a letter, and would split a typed row such as: 1, "Ng, A"
  const quoted = new RegExp(`(?<=^|[${delimiter}\n]) *("[^"]*(?:""[^"]*)*")(?=[${delimiter}\n]|$)`, "g");
  const { data, errors } = Papa.parse<string[]>(text.replace(declaration, "").replace(quoted, "$1"), {
    delimiter,
    newline: "\n",
    preview: limit,
  });
  return { rows: data.filter((row) => !row.every(isBlank)), badQuotes: errors.some(({ type }) => type === "Quotes") };
}

/** The number of cells above one that most rows have, and how many rows that is. */
function usualWidth(rows: string[][]): { width: number; count: number } {
  let best = { width: 1, count: 0 };
  const counts = new Map<number, number>();
  for (const { length: width } of rows) {
    const count = (counts.get(width) ?? 0) + 1;
    counts.set(width, count);
    if (width > 1 && (count > best.count || (count === best.count && width > best.width))) best = { width, count };
  }
  return best;
}

/** Chooses the delimiter that gives the most rows the same width. Papa's own guess is misled by titles and decimal commas. */
export function delimiterOf(start: string): string {
  const declared = declaration.exec(start)?.[1];
  if (declared && declared in delimiters) return declared;
  let best = { delimiter: ",", width: 1, count: 0 };
  for (const delimiter of Object.keys(delimiters)) {
    const { width, count } = usualWidth(rowsOf(start, delimiter, sampledRows).rows);
    if (count > best.count || (count === best.count && width > best.width)) best = { delimiter, width, count };
  }
  return best.delimiter;
}

/** Takes leading rows that fill only the first cells, or are comments, for titles, and the next for the header. */
export function headingOf(start: string, delimiter: string): Heading {
  const { rows } = rowsOf(start, delimiter, sampledRows);
  const { width, count } = usualWidth(rows);
  const filled = (row: string[]) => row.findLastIndex((cell) => !isBlank(cell)) + 1;
  const isTitle = (row: string[]) => filled(row) <= Math.max(1, width / 2) || (row.length !== width && row[0]?.startsWith("#"));
  const headerAt = count === 0 ? 0 : rows.slice(0, mostTitles + 1).findIndex((row) => !isTitle(row));
  const titles = rows.slice(0, Math.max(0, headerAt)).map((row) => row.slice(0, filled(row)).join(delimiter));
  return { titles, names: rows[titles.length] ?? [] };
}

/** Gives each column a name of its own. */
export function columnNames(names: string[], width: number): string[] {
  const taken = new Set(["Row"]);
  return Array.from({ length: width }, (_, index) => {
    let name = names[index]?.trim().slice(0, 200) || `Column ${index + 1}`;
    while (taken.has(name)) name += ` (${index + 1})`;
    taken.add(name);
    return name;
  });
}
