// Just enough XML for the rules. The page's policy on Trusted Types rules DOMParser out.

import { xmlLanguage } from "@codemirror/lang-xml";

type Node = ReturnType<typeof xmlLanguage.parser.parse>["topNode"];

/** Says why some XML cannot be edited as rules without losing part of it. */
export class Unreadable extends Error {}

const entities = new Map(Object.entries({ "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&apos;": "'" }));
const faults = new Set(["MissingCloseTag", "MismatchedCloseTag"]);
const tags = new Set(["OpenTag", "CloseTag", "SelfClosingTag"]);

function unreadable(source: string, at: number, why: string): Unreadable {
  return new Unreadable(`Line ${source.slice(0, at).split("\n").length}: ${why}.`);
}

function childrenOf(node: Node): Node[] {
  const all: Node[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) all.push(child);
  return all;
}

export class Element {
  readonly name: string;
  private readonly node: Node;
  private readonly source: string;

  constructor(node: Node, source: string) {
    this.node = node;
    this.source = source;
    const name = node.firstChild?.getChild("TagName");
    this.name = name ? this.of(name) : "";
  }

  refuse(why: string): Unreadable {
    return unreadable(this.source, this.node.from, why);
  }

  private of(node: Node): string {
    return this.source.slice(node.from, node.to);
  }

  private content(): Node[] {
    if (this.node.firstChild?.getChild("Attribute")) throw this.refuse(`<${this.name}> has attributes`);
    return childrenOf(this.node).filter(({ name }) => !tags.has(name));
  }

  /** Sorts the elements in it by their names. All others, and comments, are given as they are written. */
  parts<Name extends string>(...names: Name[]): Record<Name, Element[]> & { others: string[] } {
    const known = new Map<string, Element[]>(names.map((name) => [name, []]));
    const others: string[] = [];
    for (const node of this.content()) {
      const element = node.name === "Element" ? new Element(node, this.source) : undefined;
      const list = element && known.get(element.name);
      if (list) list.push(element);
      else if (element || node.name === "Comment" || node.name === "ProcessingInst") others.push(this.of(node));
      else if (this.of(node).trim() !== "")
        throw unreadable(this.source, node.to - this.of(node).trimStart().length, `<${this.name}> holds text`);
    }
    return { ...(Object.fromEntries(known) as Record<Name, Element[]>), others };
  }

  text(): string {
    return this.content()
      .map((node) => this.decode(node))
      .join("");
  }

  private decode(node: Node): string {
    // As in any XML, only a reference keeps a CR.
    const written = this.of(node).replace(/\r\n?/g, "\n");
    if (node.name === "Text") return written;
    if (node.name === "Cdata") return written.slice("<![CDATA[".length, -"]]>".length);
    const code = node.name === "CharacterReference" ? Number(`0${written.slice(2, -1)}`) : Number.NaN;
    const character = code <= 0x10ffff ? String.fromCodePoint(code) : entities.get(written);
    if (character === undefined) throw this.refuse(`<${this.name}> holds more than text and XML's own entities`);
    return character;
  }
}

/** Returns the root, with what is written before and after it. */
export function parseXml(source: string): { before: string; root: Element; after: string } {
  const tree = xmlLanguage.parser.parse(source);
  tree.iterate({
    enter: ({ type, name, from }) => {
      if (type.isError || faults.has(name)) throw unreadable(source, from, "it is not well-formed XML");
    },
  });
  const top = childrenOf(tree.topNode);
  const root = top.find(({ name }) => name === "Element");
  const extra = top.find((node) => node.name === "Element" && node !== root);
  if (!root || extra) throw unreadable(source, extra?.from ?? 0, "XML has one element around all others");
  return { before: source.slice(0, root.from), root: new Element(root, source), after: source.slice(root.to) };
}

const references: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** The line of an element that holds text, or no line if there is no text. */
export function leaf(name: string, text: string | undefined): string[] {
  if (text === undefined) return [];
  const escaped = text.replace(/[<>&]|[^\t\n -\uffff]/g, (sign) => references[sign] ?? `&#${sign.charCodeAt(0)};`);
  return [`<${name}>${escaped}</${name}>`];
}

export function branch(name: string, lines: string[]): string[] {
  return [`<${name}>`, ...lines.map((line) => `    ${line}`), `</${name}>`];
}
