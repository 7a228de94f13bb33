import type { EditorView } from "@codemirror/view";
import { type RefObject, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { createEditor, type Hooks, reconfigure, type Setup, showText } from "./editor";

/** This many editors are made at once. Further fields get theirs when they come into sight or take the focus. */
const madeAtOnce = 20;
let alive = 0;

interface Editing {
  host: RefObject<HTMLDivElement | null>;
  /** While it is undefined, the field shows a stand-in. */
  view: EditorView | undefined;
  /** Makes the editor now, if there is none. */
  summon: () => EditorView | undefined;
}

export function useEditor(text: string, setup: Setup, { onChange, onEnter }: Hooks): Editing {
  const host = useRef<HTMLDivElement>(null);
  const make = useRef<() => EditorView>(undefined);
  const [view, setView] = useState<EditorView>();
  // What was typed, and has not come back as `text` yet. An echo that is late must not undo the keys since.
  const unechoed = useRef<string[]>([]);
  const changed = useEffectEvent((typed: string) => {
    unechoed.current.push(typed);
    onChange(typed);
  });
  const entered = useEffectEvent(onEnter);
  const shown = useRef(setup);
  const create = useEffectEvent((parent: HTMLElement) => {
    shown.current = setup;
    return createEditor(parent, text, setup, { onChange: changed, onEnter: entered });
  });

  useLayoutEffect(() => {
    const parent = host.current as HTMLElement;
    let made: EditorView | undefined;
    const sight = new IntersectionObserver((entries) => entries.some((each) => each.isIntersecting) && make.current?.());
    make.current = () => {
      if (made) return made;
      made = create(parent);
      alive++;
      sight.disconnect();
      setView(made);
      return made;
    };
    if (alive < madeAtOnce) make.current();
    else sight.observe(parent);
    return () => {
      sight.disconnect();
      if (made) alive--;
      made?.destroy();
      setView(undefined);
    };
  }, []);

  useLayoutEffect(() => {
    const echo = unechoed.current.lastIndexOf(text);
    unechoed.current = echo < 0 ? [] : unechoed.current.slice(echo + 1);
    if (view && unechoed.current.length === 0) showText(view, text);
  }, [view, text]);

  useLayoutEffect(() => {
    if (!view || JSON.stringify(shown.current) === JSON.stringify(setup)) return;
    shown.current = setup;
    reconfigure(view, setup);
  });

  return { host, view, summon: () => make.current?.() };
}
