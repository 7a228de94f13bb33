// What is drawn over a field's text: colours, blanks at its ends, and an error.

import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, highlightSpecialChars } from "@codemirror/view";
import { tokensOf } from "./code/tokens";
import classes from "./ExpressionInput.module.css";
import { element } from "./help";
import { isProgram, longestAssisted, settings } from "./settings";
import { read } from "./syntax";

const mark = (name: string) => Decoration.mark({ class: classes[name] });
const [space, tab, mistake] = [mark("space"), mark("tab"), mark("mistake")];

function colours(state: EditorState): DecorationSet {
  if (state.doc.length > longestAssisted) return Decoration.none;
  const { tokens } = read(state.doc.toString(), state.facet(settings).scope !== "none");
  return Decoration.set(tokens.map(({ kind, from, to }) => mark(kind).range(from, to)));
}

function codeColours(state: EditorState): DecorationSet {
  const { code, scope } = state.facet(settings);
  if (!code || state.doc.length > longestAssisted) return Decoration.none;
  const tokens = tokensOf(state.doc.toString(), code.language, scope !== "none");
  return Decoration.set(tokens.map(({ kind, from, to }) => mark(kind).range(from, to)));
}

/** Shows the blanks that begin or end the value, up to a screenful, since they count and nothing else betrays them. */
function outerBlanks(state: EditorState): DecorationSet {
  if (isProgram(state.facet(settings))) return Decoration.none;
  const text = state.doc.toString();
  const start = Math.min(text.length - text.trimStart().length, 1000);
  const end = Math.max(text.trimEnd().length, text.length - 1000, start);
  const places = [...Array(start).keys(), ...Array.from({ length: text.length - end }, (_, at) => end + at)];
  return Decoration.set(
    places.flatMap((at) => {
      if (text[at] === "\n") return Decoration.line({ class: classes.broken }).range(state.doc.lineAt(at).from);
      return text[at] === "\r" ? [] : (text[at] === "\t" ? tab : space).range(at, at + 1);
    }),
    true,
  );
}

/** Marks a part of the text as wrong, until the text changes. */
export const markMistake = StateEffect.define<{ from: number; to: number } | undefined>();

const mistakes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marked, { effects, docChanged }) {
    const effect = effects.find((each) => each.is(markMistake));
    if (!effect) return docChanged ? Decoration.none : marked;
    const range = effect.value;
    return range && range.from < range.to ? Decoration.set(mistake.range(range.from, range.to)) : Decoration.none;
  },
  provide: (field) => EditorView.decorations.from(field),
});

const characterNames: Record<number, string> = { 13: "CR", 160: "NBSP" };

/** Names a character that cannot be seen. Few fonts have Unicode's pictures of them. */
function nameplate(code: number): HTMLElement {
  const name = characterNames[code] ?? `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  return element("span", classes.unseen, name);
}

export const marks: Extension = [
  EditorView.decorations.compute(["doc", settings], colours),
  // What comes first is drawn innermost, so an expression keeps its colours within a string.
  EditorView.decorations.compute(["doc", settings], codeColours),
  EditorView.decorations.compute(["doc"], outerBlanks),
  mistakes,
  highlightSpecialChars({ addSpecialChars: /\u00a0/, render: nameplate }),
];
