import type { EditorView } from "@codemirror/view";
import { useDebouncedValue } from "@mantine/hooks";
import { useEffect } from "react";
import type { ExpressionInputProps } from "../ExpressionInput";
import { markMistake } from "../marks";
import { longestAssisted } from "../settings";
import { faultIn } from "./fault";

/** Longer than the server takes to judge a new text, so that an old message is not placed in it. */
const settlingMs = 400;

/** Marks the place that a message names, while there is one. */
export function useFault(view: EditorView | undefined, { value, code, scope }: ExpressionInputProps, message?: string): void {
  const [settled] = useDebouncedValue(value, settlingMs);
  const language = settled === value && value.length <= longestAssisted ? code?.language : undefined;
  useEffect(() => {
    const fault = message && language && faultIn(value, message, language, scope !== "none");
    if (!view || !fault || view.state.doc.length < fault.to) return;
    view.dispatch({ effects: markMistake.of(fault) });
    return () => view.dispatch({ effects: markMistake.of(undefined) });
  }, [view, value, message, language, scope]);
}
