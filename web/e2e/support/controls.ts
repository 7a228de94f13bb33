import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";

export function button(scope: Page | Locator, name: string) {
  return scope.getByRole("button", { name, exact: true });
}

/** The row of a table that has a link of a name. */
export function row(page: Page, name: string) {
  return page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });
}

/** Picks an option of a select. */
export async function choose(page: Page, label: string, option: string) {
  await page.getByRole("combobox", { name: label }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
  await page.mouse.move(0, 0); // rows keep their places under the pointer
}

/** Clicks something, and returns the file that the browser then saves. */
export async function downloaded(target: Locator) {
  const [download] = await Promise.all([target.page().waitForEvent("download"), target.click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}
