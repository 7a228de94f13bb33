import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, type Page, test } from "@playwright/test";
import { job, side } from "./job";
import { pan, viewOf } from "./pan";

declare global {
  /** How long the group took to open, from the start of the page or from a double click. */
  var openedIn: number | undefined;
}

const repeats = 3;
/** Lets a page finish what it does after drawing, and a zoom its animation. */
const settleMillis = 1500;

/** Runs in each page before its own scripts. */
function timeOpening(drawn: Record<string, number>) {
  let began = 0;
  addEventListener("dblclick", (event) => (began = event.timeStamp), true);
  requestAnimationFrame(function look() {
    if (Object.entries(drawn).some(([selector, count]) => document.querySelectorAll(selector).length !== count)) {
      requestAnimationFrame(look);
      return;
    }
    // This frame paints it. The next cannot end until that is on the screen.
    requestAnimationFrame(() => requestAnimationFrame(() => (globalThis.openedIn = performance.now() - began)));
  });
}

async function load(page: Page, group: string) {
  await page.goto("about:blank"); // or else only the fragment would change
  await page.goto(`${job.URL}/nifi/#/process-groups/${group}`, { waitUntil: "commit" });
}

async function opening(page: Page): Promise<number> {
  const millis = await page.waitForFunction(() => globalThis.openedIn, undefined, { polling: 250 });
  await sleep(settleMillis);
  return Number(await millis.jsonValue());
}

/** The first time is not counted: it fills the browser's cache. */
async function medianOpening(page: Page, open: () => Promise<void>): Promise<number> {
  const times: number[] = [];
  while (times.length <= repeats) {
    await open();
    times.push(await opening(page));
  }
  return times.slice(1).sort((a, b) => a - b)[(repeats - 1) / 2];
}

async function zoom(page: Page, button: string): Promise<number> {
  await page.locator(button).click();
  await sleep(settleMillis);
  return (await viewOf(page)).zoom;
}

test("open and pan", async ({ page, context }) => {
  if (job.Login) await expect(await context.request.post(`${job.URL}/nifi-api/access/token`, { form: job.Login })).toBeOK();
  await page.addInitScript(timeOpening, side.drawn);

  const LoadMillis = await medianOpening(page, () => load(page, job.Group));
  const EnterMillis = await medianOpening(page, async () => {
    await load(page, "root"); // a new page, which remembers nothing of the group
    await page.locator(side.group).waitFor();
    await sleep(settleMillis);
    await page.locator(side.group).dblclick({ position: { x: 200, y: 14 } });
  });

  const FittedZoom = await zoom(page, side.fit);
  const FittedRate = await pan(page, 480, 1);
  expect(await zoom(page, side.actualSize)).toBe(1);
  const ActualRate = await pan(page, 960, 4);

  await sleep(settleMillis);
  const figures = () => page.locator(side.viewport).evaluate((viewport) => viewport.textContent?.replace(/\D/g, ""));
  const before = await figures();
  if (side.refreshKey) await page.keyboard.press(side.refreshKey);
  await expect.poll(figures, "the figures on show change").not.toBe(before);
  writeFileSync(job.Report, JSON.stringify({ LoadMillis, EnterMillis, FittedRate, ActualRate, FittedZoom }));
});
