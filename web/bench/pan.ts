import { setTimeout as sleep } from "node:timers/promises";
import { type CDPSession, expect, type Page } from "@playwright/test";
import { job, side } from "./job";

const strokeMillis = 1000;
/** An ordinary mouse reports 125 times a second, whether or not the page keeps up. */
const reportMillis = 8;
/** From a chain's left edge to the middle of the blank strip after it. */
const toStrip = 416;
const middle = { x: 1100, y: 560 };

/** Where the canvas's origin is in the window, and its zoom. */
export function viewOf(page: Page): Promise<{ x: number; zoom: number }> {
  return page.locator(side.viewport).evaluate((viewport: HTMLElement) => {
    const transform = viewport.getAttribute("transform") ?? viewport.style.transform;
    const numbers = (transform.match(/-?[\d.]+(e-?\d+)?/g) ?? []).map(Number);
    return {
      x: numbers[0] + (viewport.parentElement?.getBoundingClientRect().left ?? 0),
      zoom: Number(viewport.dataset.zoom ?? numbers.at(-1)),
    };
  });
}

async function stroke(input: CDPSession, from: number, to: number) {
  const send = (type: "mousePressed" | "mouseMoved" | "mouseReleased", x: number, buttons: number) =>
    input.send("Input.dispatchMouseEvent", {
      type,
      x,
      y: middle.y,
      buttons,
      button: buttons || type === "mouseReleased" ? "left" : "none",
      clickCount: type === "mouseMoved" ? 0 : 1,
    });
  // Waiting for the page to take each event would slow the mouse down to the page.
  const sent = [send("mouseMoved", from, 0), send("mousePressed", from, 1)];
  for (let began = performance.now(), done = 0; done < 1; ) {
    await sleep(reportMillis);
    done = Math.min(1, (performance.now() - began) / strokeMillis);
    sent.push(send("mouseMoved", Math.round(from + done * (to - from)), 1));
  }
  await Promise.all([...sent, send("mouseReleased", to, 0)]);
}

/** Notes the view's position at each frame in which it is new. */
function record(selector: string) {
  const viewport = document.querySelector(selector) as HTMLElement;
  const moves: { time: number; x: number }[] = [];
  let frame = requestAnimationFrame(function look() {
    // Reading the attribute forces no layout.
    const x = Number.parseFloat((viewport.getAttribute("transform") ?? viewport.style.transform).split("(")[1]);
    if (x !== moves.at(-1)?.x) moves.push({ time: performance.now(), x });
    frame = requestAnimationFrame(look);
  });
  return () => {
    cancelAnimationFrame(frame);
    return moves;
  };
}

/** Drags the canvas some strokes of about `pixels` to the left and as many back, over and over. It returns frames a second. */
export async function pan(page: Page, pixels: number, strokesEachWay: number): Promise<number> {
  const { x, zoom } = await viewOf(page);
  // A stroke is a whole number of chains long, so that it ends with a blank strip where it began.
  const step = job.Grid.StepX * zoom;
  const length = Math.round(Math.round(pixels / step) * step);
  const firstStrip = x + toStrip * zoom;
  const right = Math.round(firstStrip + step * Math.round((middle.x + length / 2 - firstStrip) / step));

  const input = await page.context().newCDPSession(page);
  const stop = await page.evaluateHandle(record, side.viewport);
  for (const began = performance.now(); performance.now() - began < job.PanMillis; ) {
    for (let i = 0; i < strokesEachWay; i++) await stroke(input, right, right - length);
    for (let i = 0; i < strokesEachWay; i++) await stroke(input, right - length, right);
  }
  const [start, ...moves] = await stop.evaluate((stop) => stop());

  const farthest = start.x - Math.min(...moves.map((move) => move.x));
  expect(farthest, "how far the view went").toBeGreaterThan((strokesEachWay - 0.5) * length);
  const end = await viewOf(page);
  expect([Math.abs(end.x - x) < 2, end.zoom], "the view is back where it was").toEqual([true, zoom]);
  return (1000 * moves.length) / (moves[moves.length - 1].time - start.time);
}
