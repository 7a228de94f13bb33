import { expect, look, test } from "./support/test";

test("finds and reads the documentation of types and functions", async ({ page }) => {
  await page.goto("#/documentation");
  const article = page.getByRole("article");
  await expect(article.getByRole("heading", { name: "Controller services" })).toBeVisible();
  await look(page, "documentation");

  await page.getByLabel("Search types").fill("mergec");
  await page.keyboard.press("Enter");
  await expect(article.getByRole("heading", { name: "MergeContent" })).toBeVisible();
  await expect(article.getByRole("row", { name: /^Keep Path/ })).toContainText("Counts only when: Merge Format is TAR or ZIP");
  await expect(article.getByRole("table", { name: "Attributes read" })).toContainText("fragment.index");
  await look(page, "documentation-type");
  await article.getByRole("cell", { name: "BIN_MANAGER_FULL" }).scrollIntoViewIfNeeded();
  await look(page, "documentation-details");

  await page.goto("#/documentation/InvokeHTTP");
  await article.getByRole("link", { name: "StandardSSLContextService" }).first().click();
  await expect(article).toContainText("Provides SSLContext");
  await page.goto("#/documentation/com.example.Missing");
  await expect(article).toHaveText("This server has no type called Missing.");

  await page.getByRole("link", { name: "Expression Language" }).click();
  await page.getByLabel("Search functions").fill("substring");
  await expect(article.getByRole("row").nth(1)).toContainText("substring(start, [end])");
  await look(page, "documentation-functions");
});

test("picks a type from among 400 by keyboard", async ({ page }) => {
  await page.route("**/runtime-manifest", async (route) => {
    const json = await (await route.fetch()).json();
    const { processors } = json.runtimeManifest.bundles[0].componentManifest;
    for (let at = 0; at < 400; at++) {
      processors.push({ ...processors[0], type: `com.example.Spare${at}`, tags: ["spare"], typeDescription: "Fills the list." });
    }
    await route.fulfill({ json });
  });
  await page.goto("");
  const add = page.getByRole("button", { name: "Add processor", exact: true });
  await add.click();
  const options = page.getByRole("dialog").getByRole("option");
  const search = page.getByRole("combobox", { name: "Search types" });
  await expect(search).toBeFocused();
  await page.keyboard.type("get file");
  await expect(options.first()).toHaveAccessibleName("GetFile");
  await search.fill("json");
  await page.keyboard.press("ArrowDown");
  await expect(options.nth(1)).toHaveAttribute("aria-selected", "true");
  await look(page, "type-picker");
  await search.fill("");
  await page.getByRole("group", { name: "Tags" }).getByText("spare").click();
  await expect(options).toHaveCount(400);
  await page.getByRole("group", { name: "Tags" }).getByText("spare").click();
  await page.keyboard.type("splitj");
  await page.keyboard.press("Enter");
  await expect(page.locator("[data-component]")).toContainText("SplitJson");

  await page.keyboard.press("Escape");
  await add.click();
  await expect(options.first()).toContainText(/^SplitJson.*Recent$/);
});
