/**
 * Returns a function that runs tasks one after another, since the server takes only a few trials at once.
 * A task whose result is no longer wanted is skipped. One that has begun is left to end, as it holds
 * its place on the server either way.
 */
export function takingTurns(): <T>(wanted: AbortSignal, task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (wanted, task) => {
    const result = last.then(() => {
      wanted.throwIfAborted();
      return task();
    });
    last = result.catch(() => undefined);
    return result;
  };
}
