import { completionStatus } from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { Annotation, Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { styleNonce } from "../ui/theme";
import { completion, spotOf } from "./completion";
import { helpAtCaret } from "./help";
import { marks } from "./marks";
import { isProgram, type Settings, settings } from "./settings";

export interface Setup extends Settings {
  readOnly: boolean;
  /** Go on the element that has the role of a text box. */
  attributes: Record<string, string>;
}

export interface Hooks {
  onChange: (text: string) => void;
  /** Returns whether it has taken the key, which otherwise submits the form. */
  onEnter: () => boolean;
}

const [setUp, whileFocused] = [new Compartment(), new Compartment()];
const fromOutside = Annotation.define<true>();

/** Types text. A caret at the end of a line stands between its CR and LF, which must stay together. */
function type(view: EditorView, text: string, { from, to }: { from: number; to: number } = view.state.selection.main): boolean {
  const shift = from === to && from > 0 && view.state.sliceDoc(from - 1, from + 1) === "\r\n" ? 1 : 0;
  view.dispatch({
    changes: { from: from - shift, to: to - shift, insert: text },
    selection: { anchor: from - shift + text.length },
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
}

function newLine(view: EditorView): boolean {
  const { state } = view;
  const { from } = state.selection.main;
  const line = isProgram(state.facet(settings)) ? state.sliceDoc(state.doc.lineAt(from).from, from) : "";
  const indent = (/^[ \t]*/.exec(line)?.[0] ?? "") + (/[[{(]\s*$/.test(line) ? "  " : "");
  return state.readOnly || type(view, (state.doc.line(1).text.endsWith("\r") ? "\r\n" : "\n") + indent);
}

/** One line submits its form, as an input does, and several take a new line, as a text area does. */
function enter(view: EditorView, submit: Hooks["onEnter"]): boolean {
  // An Enter meant for completions that are a moment late must not apply half an expression.
  const completes = spotOf(view.state) || view.state.facet(settings).code?.language === "recordpath";
  if (completionStatus(view.state) === "pending" && completes) return true;
  if (view.state.doc.lines > 1 || isProgram(view.state.facet(settings))) return newLine(view);
  if (!submit()) view.dom.closest("form")?.requestSubmit();
  return true;
}

/** Left to itself, Chrome gives what is typed over coloured text an inline style, which the page's policy forbids. */
function typeOverSelection(event: InputEvent, view: EditorView): boolean {
  const range = getSelection()?.isCollapsed === false ? getSelection()?.getRangeAt(0) : undefined;
  if (event.inputType !== "insertText" || event.data === null || !range || view.state.readOnly) return false;
  const [from, to] = [view.posAtDOM(range.startContainer, range.startOffset), view.posAtDOM(range.endContainer, range.endOffset)];
  return type(view, event.data, { from, to });
}

const always: Extension = [
  EditorView.cspNonce.of(styleNonce),
  // By default a CR would be read as a line break, and written back as LF.
  EditorState.lineSeparator.of("\n"),
  EditorView.lineWrapping,
  EditorView.inputHandler.of((view, from, to, text) => {
    const { empty, head } = view.state.selection.main;
    return empty && from === head && to === head && view.state.sliceDoc(Math.max(from - 1, 0), from) === "\r" && type(view, text);
  }),
  EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
  history(),
  keymap.of([...historyKeymap, ...standardKeymap]),
  marks,
  completion,
  EditorView.focusChangeEffect.of((_, focused) => whileFocused.reconfigure(focused ? helpAtCaret : [])),
];

function extensionOf({ readOnly, attributes, ...field }: Setup): Extension {
  return [
    settings.of(field),
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of(attributes),
    field.code ? bracketMatching() : [],
    isProgram(field) ? lineNumbers() : [],
  ];
}

export function createEditor(parent: HTMLElement, text: string, setup: Setup, { onChange, onEnter }: Hooks): EditorView {
  return new EditorView({
    parent,
    doc: text,
    selection: { anchor: text.length },
    extensions: [
      keymap.of([{ key: "Enter", run: (view) => enter(view, onEnter), shift: newLine }]),
      always,
      setUp.of(extensionOf(setup)),
      whileFocused.of([]),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((each) => each.docChanged && !each.annotation(fromOutside))) onChange(state.doc.toString());
      }),
    ],
  });
}

export function reconfigure(view: EditorView, setup: Setup): void {
  view.dispatch({ effects: setUp.reconfigure(extensionOf(setup)) });
}

/** Shows a text that the user did not type. Only what differs is replaced, so the caret keeps its place. */
export function showText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
    annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
  });
}
