import { completionStatus } from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { Annotation, Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { styleNonce } from "../ui/theme";
import { completion, spotOf } from "./completion";
import { helpAtCaret } from "./help";
import { marks } from "./marks";
import { type Settings, settings } from "./settings";

export interface Setup extends Settings {
  readOnly: boolean;
  /** Go on the element that has the role of a text box. */
  attributes: Record<string, string>;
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
  return view.state.readOnly || type(view, view.state.doc.line(1).text.endsWith("\r") ? "\r\n" : "\n");
}

/** One line submits its form, as an input does, and several take a new line, as a text area does. */
function enter(view: EditorView): boolean {
  // An Enter meant for completions that are a moment late must not apply half an expression.
  if (completionStatus(view.state) === "pending" && spotOf(view.state)) return true;
  if (view.state.doc.lines > 1) return newLine(view);
  view.dom.closest("form")?.requestSubmit();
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
  keymap.of([{ key: "Enter", run: enter, shift: newLine }, ...historyKeymap, ...standardKeymap]),
  marks,
  completion,
  EditorView.focusChangeEffect.of((_, focused) => whileFocused.reconfigure(focused ? helpAtCaret : [])),
];

function extensionOf({ readOnly, attributes, ...field }: Setup): Extension {
  return [settings.of(field), EditorState.readOnly.of(readOnly), EditorView.contentAttributes.of(attributes)];
}

export function createEditor(parent: HTMLElement, text: string, setup: Setup, onChange: (text: string) => void): EditorView {
  return new EditorView({
    parent,
    doc: text,
    selection: { anchor: text.length },
    extensions: [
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
