import { expect, look, test } from "./support/test";

const flow = (size: string, more = "") => `
processors:
  Make: {type: GenerateFlowFile, properties: {Batch Size: ${size}}, schedule: 1 hour, terminate: success}
  List: {type: ListFile, terminate: success}
  ${more}`;

test("shows who changed what, and undoes, restores and purges", async ({ page, server }) => {
  const log = "Log: {type: LogAttribute, terminate: success}";
  for (const version of [flow("1"), flow("2"), flow("3"), flow("3", log)]) await server.apply(version);
  const [make, list] = [await server.find("Make"), await server.find("List")];
  await server.call(`POST /nifi-api/processors/${list.id}/state/clear-requests`);
  const batchSize = async () =>
    (await server.call(`GET /nifi-api/processors/${make.id}`)).component.config.properties["Batch Size"];
  const rows = page.getByRole("table", { name: "Edits" }).locator("tbody tr[aria-rowindex]");
  const panel = page.getByRole("region", { name: "Edit", exact: true });
  const dialog = page.getByRole("dialog");

  await page.goto(`#/flow-configuration-history?sourceId=${list.id}`);
  await expect(rows).toHaveCount(2);
  await expect(rows.first()).toContainText(/state.*Operation/);
  await page.getByRole("combobox", { name: "User" }).fill("nobody");
  await expect(page.getByText("No edit matches these filters.")).toBeVisible();
  await page.getByRole("link", { name: "Clear filters" }).click();
  await expect(rows).toHaveCount(5);

  await rows.nth(3).click();
  await expect(panel).toContainText(/Batch Size.*was 1.*becomes 2/);
  await look(page, "history");
  await panel.getByRole("button", { name: "Undo this edit" }).click();
  await expect(dialog.getByRole("alert")).toContainText("admin changed it in edit 3");
  await expect(dialog.getByRole("button", { name: "Undo" })).toBeDisabled();
  await page.keyboard.press("Escape");

  await rows.nth(2).click();
  await panel.getByRole("button", { name: "Undo this edit" }).click();
  await expect(dialog).toContainText(/was 3.*becomes 2/);
  await look(page, "history-undo");
  await dialog.getByRole("button", { name: "Undo" }).click();
  await panel.getByRole("link", { name: "edit 6" }).click();
  expect(await batchSize()).toBe("2");
  await panel.getByRole("button", { name: "Redo" }).click();
  await dialog.getByRole("button", { name: "Redo" }).click();
  await expect(rows).toHaveCount(7);
  expect(await batchSize()).toBe("3");

  await rows.last().click();
  await panel.getByRole("button", { name: "Restore to here" }).click();
  await expect(dialog).toContainText(/This will change 2 components.*removed.*Log/);
  await look(page, "history-restore");
  expect(await batchSize()).toBe("3");
  await dialog.getByRole("button", { name: "Restore" }).click();
  await expect(rows.first()).toContainText("Restore the flow to edit 1");
  expect(await batchSize()).toBe("1");

  await page.getByRole("button", { name: "Restore to a time" }).click();
  await dialog.getByLabel("Time").fill("2020-01-01T00:00:01");
  await expect(dialog).toContainText(/removed.*List.*removed.*Make/);
  await dialog.getByRole("button", { name: "Cancel" }).click();

  await page.getByRole("button", { name: "Close details" }).click();
  await page.getByLabel("Time", { exact: true }).click();
  await page.getByLabel("To", { exact: true }).fill("2020-01-01T00:00:01");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(rows).toHaveCount(0);
  await page.getByRole("link", { name: "Clear filters" }).click();

  await page.getByRole("button", { name: "Purge" }).click();
  await dialog.getByLabel("Remove all before").fill("2999-01-01T00:00:01");
  await look(page, "history-purge");
  await dialog.getByRole("button", { name: "Purge" }).click();
  await expect(rows).toHaveText([/Purge/]);
});
