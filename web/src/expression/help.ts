// Help for a function: beside its completion, and above the caret.

import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { showTooltip, type Tooltip, ViewPlugin } from "@codemirror/view";
import type { ExpressionFunction } from "../api/schema";
import classes from "./ExpressionInput.module.css";
import { longestAssisted, settings } from "./settings";
import { callAt } from "./syntax";
import { fetchFunctions } from "./vocabulary";

export function element(tag: string, className: string | undefined, ...children: (string | Node)[]): HTMLElement {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** With `argument`, that one is in bold. */
export function functionHelp({ name, signature, subject, result, description }: ExpressionFunction, argument = -1): HTMLElement {
  const names = signature.slice(name.length + 1, -1).split(", ");
  const current = names.at(-1) === "..." ? Math.min(argument, names.length - 2) : argument;
  const list = names.flatMap((each, at) => [at > 0 ? ", " : "", at === current ? element("strong", undefined, each) : each]);
  const types = subject === "none" ? `gives ${result}` : `${subject} → ${result}`;
  const prose = description.split("`").map((part, at) => (at % 2 === 1 ? element("code", undefined, part) : part));
  return element(
    "div",
    classes.help,
    element("div", classes.signature, element("code", undefined, `${name}(`, ...list, ")"), element("span", undefined, types)),
    element("div", undefined, ...prose),
  );
}

const loaded = StateEffect.define<ExpressionFunction[]>();

const functions = StateField.define<ExpressionFunction[]>({
  create: () => [],
  update: (known, { effects }) => effects.find((effect) => effect.is(loaded))?.value ?? known,
});

const loader = ViewPlugin.define((view) => {
  // Help is an extra. If the server is away, the result line says so.
  fetchFunctions().then(
    (all) => view.dispatch({ effects: loaded.of(all) }),
    () => undefined,
  );
  return {};
});

function tooltipOf(state: EditorState): Tooltip | null {
  const { head, empty } = state.selection.main;
  const unwanted = state.facet(settings).scope === "none" || state.doc.length > longestAssisted;
  if (unwanted || !empty) return null;
  const call = callAt(state.doc.toString(), head);
  const known = call && state.field(functions).find(({ name }) => name === call.name);
  if (!known) return null;
  return {
    pos: head,
    above: true,
    strictSide: true,
    create: () => {
      const dom = element("div", classes.floating, functionHelp(known, call.argument));
      dom.role = "tooltip";
      return { dom, offset: { x: -12, y: 10 } };
    },
  };
}

export const helpAtCaret: Extension = [functions, loader, showTooltip.compute(["doc", "selection", functions], tooltipOf)];
