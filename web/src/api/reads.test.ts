import { QueryObserver } from "@tanstack/react-query";
import { expect, onTestFinished, test, vi } from "vitest";
import { queryClient, refreshReads } from "./reads";

/** A read on show, whose calls wait until the test answers them. */
function showRead() {
  const waiting: ((reply: string) => void)[] = [];
  const observer = new QueryObserver(queryClient, {
    queryKey: [expect.getState().currentTestName],
    queryFn: () => new Promise<string>((resolve) => waiting.push(resolve)),
    meta: { followsFlow: true },
  });
  onTestFinished(observer.subscribe(() => {}));
  const called = () => vi.waitFor(() => expect(waiting).toHaveLength(1), 30_000);
  return {
    called,
    answer: (reply: string) => called().then(() => waiting.shift()?.(reply)),
    shown: () => observer.getCurrentResult().data,
  };
}

test("an edit during a first read is not missed", async () => {
  const read = showRead();
  const refreshed = refreshReads();
  await read.answer("before the edit");
  await read.answer("after the edit");
  await refreshed;
  expect(read.shown()).toBe("after the edit");
});

test("a caller does not wait for later edits, which share one read", async () => {
  const read = showRead();
  await read.answer("first");
  await vi.waitFor(() => expect(read.shown()).toBe("first"), 30_000);
  const mine = refreshReads();
  await read.called();
  const theirs = [refreshReads(), refreshReads()];
  await read.answer("mine");
  await mine;
  expect(read.shown()).toBe("mine");
  await read.answer("theirs");
  await Promise.all(theirs);
  expect(read.shown()).toBe("theirs");
});
