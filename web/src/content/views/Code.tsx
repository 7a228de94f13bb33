import { Compartment, type Extension } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers, MatchDecorator, ViewPlugin } from "@codemirror/view";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { View } from "../read/detect";
import { patternOf } from "../read/find";
import { readOnlyEditor } from "./editor";
import classes from "./editor.module.css";

interface Props {
  label: string;
  text: string;
  view: View;
  wrap: boolean;
  /** What the gutter says of a line. Memoize it. */
  numberOf: (line: number) => string;
  sought: string;
  /** A stretch to mark and bring into sight. Memoize it. */
  mark?: { from: number; to: number };
}

const [settings, marking] = [new Compartment(), new Compartment()];

function highlightAll(sought: string): Extension {
  const matcher = new MatchDecorator({ regexp: patternOf(sought, "g"), decoration: Decoration.mark({ class: classes.match }) });
  return ViewPlugin.define(
    (editor) => ({
      found: matcher.createDeco(editor),
      update(update) {
        this.found = matcher.updateDeco(update, this.found);
      },
    }),
    { decorations: ({ found }) => found },
  );
}

/** Shows text. Only what is in sight is drawn, also within a line. */
export function Code({ label, text, view, wrap, numberOf, sought, mark }: Props): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<EditorView>();
  useEffect(() => {
    const extensions = [readOnlyEditor(label, view), settings.of([]), marking.of([])];
    const made = new EditorView({ doc: text, parent: frame.current ?? undefined, extensions });
    setEditor(made);
    return () => made.destroy();
  }, [label, text, view]);

  useEffect(() => {
    const extensions = [
      lineNumbers({ formatNumber: numberOf }),
      wrap ? EditorView.lineWrapping : [],
      sought ? highlightAll(sought) : [],
    ];
    editor?.dispatch({ effects: settings.reconfigure(extensions) });
  }, [editor, numberOf, wrap, sought]);

  useEffect(() => {
    if (!mark || mark.to > (editor?.state.doc.length ?? 0)) return editor?.dispatch({ effects: marking.reconfigure([]) });
    const marked = Decoration.set(Decoration.mark({ class: classes.current }).range(mark.from, mark.to));
    editor?.dispatch({
      effects: [
        marking.reconfigure(EditorView.decorations.of(marked)),
        EditorView.scrollIntoView(mark.from, { y: "center", xMargin: 120 }),
      ],
    });
  }, [editor, mark]);

  return <div ref={frame} className={classes.frame} />;
}
