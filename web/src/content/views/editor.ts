import { json } from "@codemirror/lang-json";
import { xml } from "@codemirror/lang-xml";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { styleNonce } from "../../ui/theme";
import type { View } from "../read/detect";

/** An editor that only shows. It keeps a caret, so that the keyboard can scroll, select and copy. */
export function readOnlyEditor(label: string, view: View): Extension {
  return [
    EditorView.cspNonce.of(styleNonce),
    EditorState.readOnly.of(true),
    EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none", tabindex: "0" }),
    highlightSpecialChars(),
    syntaxHighlighting(classHighlighter),
    view === "json" ? json() : view === "xml" ? xml() : [],
  ];
}
