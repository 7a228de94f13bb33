import { type ComponentType, createContext, createElement, type ReactNode } from "react";
import { create } from "zustand";
import { ErrorBoundary } from "./ErrorBoundary";
import { dismissSeen, reportFailure } from "./notify";

/** What a dialog's component is given. It closes with a result, or with none if the user gave up. */
export interface Closable<Result = never> {
  onClose: (result?: Result) => void;
}

type OwnProps<Props> = Omit<Props, "onClose">;
type Outcome<Props extends Closable> = Promise<Parameters<Props["onClose"]>[0]>;

interface Open {
  key: number;
  element: ReactNode;
  dismiss: () => void;
}

const useDialogs = create<{ open: Open[] }>(() => ({ open: [] }));
let lastKey = 0;

/** Shows a dialog above those that are open, and resolves with its result. */
export function showDialog<Props extends Closable>(
  component: ComponentType<Props>,
  props: NoInfer<OwnProps<Props>>,
): Outcome<Props> {
  return new Promise((resolve) => {
    dismissSeen();
    const key = ++lastKey;
    const opener = document.activeElement;
    const onClose: Closable["onClose"] = (result) => {
      useDialogs.setState(({ open }) => ({ open: open.filter((each) => each.key !== key) }));
      requestAnimationFrame(() => opener instanceof HTMLElement && document.activeElement === document.body && opener.focus());
      resolve(result);
    };
    const element = createElement(component, { ...props, onClose } as Props);
    useDialogs.setState(({ open }) => ({ open: [...open, { key, element, dismiss: () => onClose() }] }));
  });
}

/** Returns a function that shows a dialog whose code is fetched at its first use. */
export function lazyDialog<Props extends Closable>(
  load: () => Promise<ComponentType<Props>>,
): (props: OwnProps<Props>) => Outcome<Props> {
  let loading = false;
  return async (props) => {
    // Until it covers the page, a second press would open it twice.
    if (loading) return undefined;
    loading = true;
    const component = await load().catch(() => undefined);
    loading = false;
    if (component) return showDialog(component, props);
    reportFailure("Opening", "The server cannot be reached, or was upgraded. If it is running, reload the page.");
    return undefined;
  };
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
