import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { admin, Server } from "./server";

export { expect };

export async function signIn(context: BrowserContext, server: Server) {
  await context.request.post(`${server.url}/nifi-api/access/token`, { form: admin });
}

/**
 * Each test has a server of its own, and a page that is signed in to it: `page.goto("#/counters")`.
 * A test fails if the page throws, breaks its security policy or asks another origin for anything.
 */
export const test = base.extend<{ server: Server }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from the pattern
  server: async ({}, use) => {
    const server = new Server();
    await server.start();
    await use(server);
    await server.remove();
  },
  baseURL: ({ server }, use) => use(`${server.url}/nifi/`),
  context: async ({ context, server }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("console", (message) => {
      if (message.type() === "error" && !/^Failed to load resource/.test(message.text())) faults.push(message.text());
    });
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== server.url) faults.push(`asked for ${request.url()}`);
    });
    await signIn(context, server);
    await use(context);
    expect(faults).toEqual([]);
  },
});

/**
 * Checks what is on show for serious accessibility faults, in both themes.
 * If RUNNEL_SCREENSHOTS names a folder, it also saves pictures there, at two widths.
 */
export async function look(page: Page, name: string) {
  const folder = process.env.RUNNEL_SCREENSHOTS;
  const size = page.viewportSize();
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", colorScheme);
    // Waiting would not do: a transition in what is not drawn, as in a closed <details>, may never end.
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
    });
    if (folder && size) {
      for (const [width, height] of [
        [1920, 1080],
        [1280, 800],
      ]) {
        await page.setViewportSize({ width, height });
        await page.screenshot({
          path: join(folder, `${name}-${colorScheme}-${width}.png`),
          animations: "disabled",
          caret: "initial",
        });
      }
      await page.setViewportSize(size);
    }
    // What is fading in or out is too faint for a moment, while a real fault stays.
    await expect.poll(() => seriousFaults(page, colorScheme === "dark"), `${name} in the ${colorScheme} theme`).toEqual([]);
  }
}

/** Only colours differ between the themes, so one of them needs no other check. */
async function seriousFaults(page: Page, onlyColours: boolean) {
  const check = new AxeBuilder({ page }).setLegacyMode();
  const { violations } = await (onlyColours ? check.withRules("color-contrast") : check).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.flatMap(({ id, nodes }) => nodes.slice(0, 5).map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
