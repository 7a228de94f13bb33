import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  currentCompletions,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { ExpressionFunction, Parameter } from "../api/schema";
import { completeCode } from "./code/completion";
import classes from "./ExpressionInput.module.css";
import { element, functionHelp } from "./help";
import { currentSample } from "./sample";
import { longestAssisted, type Settings, settings } from "./settings";
import { asSubject, escapeQuoted, type Spot, spotAt } from "./syntax";
import { fetchFunctions, fetchParameters } from "./vocabulary";

/** Expressions see these as attributes of every FlowFile. */
const builtIn: Record<string, string> = {
  fileSize: "the size in bytes",
  entryDate: "when it entered the flow",
  lineageStartDate: "when its oldest ancestor entered",
};

const sections = { attributes: { name: "Attributes", rank: 0 }, functions: { name: "Functions", rank: 1 } };
const restOfName = /^[\w.-]*/;

const brief = (value: string) => (value.length > 60 ? `${value.slice(0, 60)}…` : value);

/** Puts a name in the place of the one at the caret. `closer` follows it, unless the text has what that starts with. */
function inserting(name: string, closer = ""): Completion["apply"] {
  return (view, completion, from, caret) => {
    const ahead = view.state.sliceDoc(caret, view.state.doc.lineAt(caret).to);
    const rest = restOfName.exec(ahead)?.[0].length ?? 0;
    // Text after the caret is part of the old name only if the expression goes on behind it.
    const old = /[(:}'"]/.test(ahead[rest] ?? "") ? rest : 0;
    const closed = closer !== "" && ahead[old] === closer[0];
    view.dispatch({
      changes: { from, to: caret + old, insert: closed ? name : name + closer },
      selection: { anchor: from + name.length + (closed && !ahead.startsWith(closer, old) ? 1 : closer.length) },
      annotations: pickedCompletion.of(completion),
      userEvent: "input.complete",
      scrollIntoView: true,
    });
  };
}

function functionOption(known: ExpressionFunction): Completion {
  const list = known.signature.slice(known.name.length);
  return {
    label: known.name,
    detail: list,
    info: () => functionHelp(known),
    apply: inserting(known.name, list === "()" ? "()" : "("),
  };
}

function parameterOption({ name, value, sensitive, description, inherited, parameterContext }: Parameter): Completion {
  const notes = [description, inherited && `Inherited from ${parameterContext?.component?.name ?? "another context"}.`];
  const lines = notes.flatMap((note) => (note ? element("div", undefined, note) : []));
  return {
    label: name,
    detail: sensitive ? "sensitive" : value === undefined ? "no value" : brief(value),
    info: lines.length > 0 ? () => element("div", classes.help, ...lines) : undefined,
    apply: inserting(name, "}"),
  };
}

async function attributesOf(field: Settings): Promise<[string, string][]> {
  if (field.scope !== "attributes") return [];
  const sample = await currentSample(field);
  return Object.entries({ ...builtIn, ...(sample === "none" ? {} : sample?.attributes) });
}

async function optionsFor({ wants, from }: Spot, state: EditorState): Promise<Completion[]> {
  const field = state.facet(settings);
  if (wants === "parameter") return (await fetchParameters(field.groupId)).map(parameterOption);
  if (wants === "quoted subject") {
    const quote = state.sliceDoc(from - 1, from);
    return (await attributesOf(field)).map(([label, value]) => ({
      label,
      detail: brief(value),
      apply: inserting(escapeQuoted(label, quote), quote),
    }));
  }
  const functions = await fetchFunctions();
  if (wants === "function") return functions.filter(({ subject }) => subject !== "none").map(functionOption);
  const taken = new Set(functions.map(({ name }) => name));
  return [
    ...(await attributesOf(field)).map(([label, value]) => ({
      label,
      detail: brief(value),
      section: sections.attributes,
      apply: inserting(asSubject(label, taken.has(label))),
    })),
    ...functions
      .filter(({ subject }) => subject === "none")
      .map((known) => ({ ...functionOption(known), section: sections.functions })),
  ];
}

export function spotOf(state: EditorState): Spot | undefined {
  if (state.readOnly || state.doc.length > longestAssisted) return undefined;
  return spotAt(state.doc.toString(), state.selection.main.head, state.facet(settings).scope !== "none");
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const { state } = context;
  const spot = spotOf(state);
  if (!spot) return completeCode(context);
  // Completion is an extra. If the server is away or refuses, the result line says so.
  const options = await optionsFor(spot, state).catch(() => []);
  return {
    from: spot.from,
    options,
    validFor: (_text, from, _to, now) => spotOf(now)?.from === from && spotOf(now)?.wants === spot.wants,
  };
}

export const completion: Extension = [
  autocompletion({ override: [complete], icons: false, interactionDelay: 0, activateOnTypingDelay: 30 }),
  // A list that scrolls must be focusable, but Tab closes it first and so goes on to the next field.
  EditorView.updateListener.of(({ view }) => view.dom.querySelector("[role=listbox]")?.setAttribute("tabindex", "0")),
  EditorView.domEventObservers({ keydown: ({ key }, view) => void (key === "Tab" && closeCompletion(view)) }),
  // Mantine's dialog hears Escape first, and leaves it alone only if the target says so.
  EditorView.contentAttributes.of(({ state }) =>
    currentCompletions(state).length > 0 ? { "data-mantine-stop-propagation": "true" } : null,
  ),
];
