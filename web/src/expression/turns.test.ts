import { expect, test } from "vitest";
import { takingTurns } from "./turns";

test("tasks wait for each other, outlive a failure, and are skipped once unwanted", async () => {
  const inTurn = takingTurns();
  const [wanted, unwanted] = [new AbortController(), new AbortController()];
  const steps: string[] = [];
  const task = (name: string) => async () => {
    steps.push(`${name} begins`);
    await new Promise((done) => setTimeout(done));
    steps.push(`${name} ends`);
    if (name === "a") throw new Error("refused");
  };
  const all = [inTurn(wanted.signal, task("a")), inTurn(unwanted.signal, task("b")), inTurn(wanted.signal, task("c"))];
  unwanted.abort();
  expect((await Promise.allSettled(all)).map(({ status }) => status)).toEqual(["rejected", "rejected", "fulfilled"]);
  expect(steps).toEqual(["a begins", "a ends", "c begins", "c ends"]);
});
