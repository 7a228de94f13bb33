import { type ComponentType, createContext, createElement, type ReactNode } from "react";
import { create } from "zustand";
import { ErrorBoundary } from "./ErrorBoundary";
import { reportFailure } from "./notify";

/** What a dialog's component is given. It closes with a result, or with none if the user gave up. */
export interface Closable<Result = never> {
  onClose: (result?: Result) => void;
}

interface Open {
  key: number;
  element: ReactNode;
  dismiss: () => void;
}

const useDialogs = create<{ open: Open[] }>(() => ({ open: [] }));
let lastKey = 0;

/** Shows a dialog above those that are open, and resolves with its result. */
export function showDialog<Props extends object, Result = never>(
  component: ComponentType<Props & Closable<Result>>,
  props: NoInfer<Props>,
): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const key = ++lastKey;
    const opener = document.activeElement;
    const onClose = (result?: Result) => {
      useDialogs.setState(({ open }) => ({ open: open.filter((each) => each.key !== key) }));
      requestAnimationFrame(() => opener instanceof HTMLElement && document.activeElement === document.body && opener.focus());
      resolve(result);
    };
    const element = createElement(component, { ...props, onClose });
    useDialogs.setState(({ open }) => ({ open: [...open, { key, element, dismiss: () => onClose() }] }));
  });
}

/** Returns a function that shows a dialog whose code is fetched at its first use. */
export function lazyDialog<Props extends object, Result = never>(
  load: () => Promise<ComponentType<Props & Closable<Result>>>,
): (props: Props) => Promise<Result | undefined> {
  return (props) =>
    load().then(
      (component) => showDialog<Props, Result>(component, props),
      () => void reportFailure("Opening", "The server cannot be reached, or was upgraded. If it is running, reload the page."),
    );
}

/** Where a dialog stands among those that are open. Only the top one takes keys. */
export const DialogLevel = createContext({ depth: 0, top: true });

export function Dialogs({ covered }: { covered: boolean }): ReactNode {
  const open = useDialogs((state) => state.open);
  return open.map(({ key, element, dismiss }, depth) => (
    <DialogLevel key={key} value={{ depth, top: !covered && depth === open.length - 1 }}>
      <ErrorBoundary onError={dismiss}>{element}</ErrorBoundary>
    </DialogLevel>
  ));
}
