// What the tests of expressions, previews and rules share.

import type { Page } from "@playwright/test";
import { component } from "./canvas";
import type { Server } from "./server";
import { expect } from "./test";

export function field(page: Page, name: string) {
  return page.getByRole("textbox", { name, exact: true });
}

/** Has a processor run once, and waits until the samples of `consumer` show it. */
export async function runOnce(server: Server, name: string, consumer: string, ready: (samples: { ref: object }[]) => boolean) {
  const [{ id }, next] = [await server.find(name), await server.find(consumer)];
  const read = () => server.call(`GET /nifi-api/processors/${id}`);
  await server.call(`PUT /nifi-api/processors/${id}/run-status`, { revision: (await read()).revision, state: "RUN_ONCE" });
  await expect.poll(async () => ready((await server.call(`GET /runnel-api/processors/${next.id}/samples`)).samples)).toBe(true);
  await expect.poll(async () => (await read()).component.physicalState).toBe("STOPPED");
}

export async function configure(page: Page, server: Server, name: string, tab?: string) {
  const { id } = await server.find(name);
  await component(page, id).dblclick();
  const dialog = page.getByRole("dialog", { name, exact: true });
  await dialog.getByRole("tab", { name: tab ?? "Properties" }).click();
  return { dialog, saved: async () => (await server.call(`GET /nifi-api/processors/${id}`)).component.config };
}

export async function pickSample(page: Page, item: string | RegExp) {
  await page.getByRole("button", { name: /^Sample:/ }).click();
  await page.getByRole("menuitem", { name: item }).click();
}
