import { admin } from "./support/server";
import { expect, look, test } from "./support/test";

test("signs in by keyboard, and lands on the page that was asked for", async ({ page, context }) => {
  await context.clearCookies();
  await page.goto("#/counters");
  await expect(page.getByLabel("User")).toBeFocused();
  await page.keyboard.type(admin.username);
  await page.keyboard.press("Tab");
  await page.keyboard.type("not the password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText(/password/i);
  await look(page, "sign-in");

  await page.getByLabel("Password", { exact: true }).fill(admin.password);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Counters" })).toBeVisible();
});
