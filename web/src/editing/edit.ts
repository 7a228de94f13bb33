import { refreshReads } from "../api/reads";
import { useCanvas } from "../canvas/store";
import { confirm } from "../ui/confirm";
import { haltingReason } from "../ui/liveChange";

let last: Promise<unknown> = Promise.resolve();

/**
 * Makes a change after those that were asked for before it, so that a quick undo finds them done.
 * It resolves once the drawing shows its outcome.
 */
export async function edit<T>(change: () => Promise<T>): Promise<T> {
  const made = last.then(change);
  last = made.catch(() => undefined);
  try {
    return await made;
  } finally {
    await refreshReads();
    // A read tells its readers on a timer, which is ahead of this one.
    await new Promise((resolve) => setTimeout(resolve));
  }
}

/** Makes a change, and asks first if it would halt something that runs. It gives undefined if the user declines. */
export async function editUnlessHalting<T>(verb: string, change: (allowInvalid: boolean) => Promise<T>): Promise<T | undefined> {
  try {
    return await edit(() => change(false));
  } catch (error) {
    const message = haltingReason(error);
    if (!message) throw error;
    let result: T | undefined;
    const act = async () => {
      result = await edit(() => change(true));
    };
    await confirm({ title: `${verb} anyway?`, message, verb, danger: true, act });
    return result;
  }
}

export function shownGroupId(): string {
  const { drawing } = useCanvas.getState();
  if (!drawing) throw new Error("The group is not loaded yet.");
  return drawing.id;
}
