import type { Locator, Page } from "@playwright/test";
import { component, openMenu } from "./support/canvas";
import type { Server } from "./support/server";
import { expect, look, test } from "./support/test";
import { configure, field, pickSample, runOnce } from "./support/trials";

const orders = [
  { id: 1, "unit name": "box", qty: 2, to: { city: "Oslo" } },
  { id: 2, "unit name": "bag", qty: 5, to: { city: "Lima" } },
];

const flow = `
services:
  Reader: {type: JsonTreeReader}
  Writer: {type: JsonRecordSetWriter}
processors:
  Make:
    type: GenerateFlowFile
    schedule: 1 hour
    properties: {Custom Text: '${JSON.stringify(orders)}', filename: orders.json}
    to: [Query, Update, Reshape]
  Query:
    type: QueryRecord
    properties: {Record Reader: Reader, Record Writer: Writer, large: SELECT * FROM FLOWFILE}
    terminate: [large, original, failure]
  Update:
    type: UpdateRecord
    properties: {Record Reader: Reader, Record Writer: Writer, Replacement Value Strategy: record-path-value}
    terminate: [success, failure]
  Reshape: {type: JoltTransformJSON, terminate: [success, failure]}
`;

const option = (page: Page, name: string | RegExp) => page.getByRole("option", { name });
const mistake = (editor: Locator) => editor.locator("[class*=mistake]");
const after = (page: Page) => page.getByLabel("Content after", { exact: true });

async function complete(page: Page, typed: string, name: string | RegExp) {
  await page.keyboard.type(typed);
  await expect(option(page, name).first()).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("Enter");
}

const setServices = (server: Server, state: string) =>
  server.call("PUT /nifi-api/flow/process-groups/root/controller-services", { id: "root", state });

test.beforeEach(async ({ page, server }) => {
  await server.apply(flow);
  await setServices(server, "ENABLED");
  await runOnce(server, "Make", "Query", (samples) => samples.length === 1);
  await page.goto("");
});

test("a query is completed, checked against the sample and previewed", async ({ page, server }) => {
  await setServices(server, "DISABLED");
  const { dialog, saved } = await configure(page, server, "Query", "Advanced");
  await expect(dialog.getByRole("region", { name: "Preview" }).getByRole("alert")).toContainText("is not enabled");
  await look(page, "code-disabled-services");
  for (const name of ["Record Reader", "Record Writer"]) {
    await dialog.locator(`[data-field="${name}"]`).getByRole("button", { name: "Enable service" }).click();
    await page
      .getByRole("dialog", { name: /^Enable/ })
      .getByRole("button", { name: "Enable", exact: true })
      .click();
  }
  await expect(dialog.getByRole("button", { name: "large 1" })).toBeVisible();
  const [query, result] = [field(page, "large"), page.getByRole("status", { name: "Result of large" })];
  await query.fill("");
  await complete(page, "sel", "SELECT");
  await complete(page, " upp", "UPPER");
  await page.keyboard.type("un");
  await expect(option(page, /unit name/)).toContainText("string");
  await look(page, "code-completion");
  await page.keyboard.press("Enter");
  await page.keyboard.insertText(") AS unit, qty\nFROM FLOWFILE\nWHERE qtty > 2");
  await expect(result).toContainText("qtty");
  await expect(mistake(query)).toHaveText("qtty");
  await look(page, "code-unknown-column");

  await query.fill("SELECT id,\nFROM FLOWFILE");
  await expect(mistake(query)).toHaveText("FROM");
  await query.fill(
    `SELECT UPPER("unit name") AS unit, qty\nFROM FLOWFILE -- the large ones\nWHERE qty > 2 AND 'a' <> '\${filename}'`,
  );
  await expect(result).toHaveText("unit string qty int");
  await expect(after(page)).toContainText('"unit": "BAG"');
  await expect(mistake(query)).toHaveCount(0);
  await look(page, "code-sql");

  await page
    .getByRole("region", { name: "Preview" })
    .getByRole("button", { name: /^Sample:/ })
    .click();
  await page.getByRole("menuitem", { name: "Type a FlowFile" }).click();
  await field(page, "Content").fill('{"unit name": "crate", "qty": 9}');
  await page.getByRole("button", { name: "Use as sample" }).click();
  await expect(after(page)).toContainText('"unit": "CRATE"');
  expect((await saved()).properties.large).toBe("SELECT * FROM FLOWFILE");
  await dialog.getByRole("button", { name: "Apply", exact: true }).click();
  await expect.poll(async () => (await saved()).properties.large).toContain("the large ones");
});

test("a RecordPath shows what it selects, in a property's name and in its value", async ({ page, server }) => {
  await configure(page, server, "Update", "Advanced");
  await field(page, "Name of a new property").click();
  await complete(page, "/t", /^to/);
  await complete(page, "/", /^city/);
  await expect(page.getByRole("status", { name: "Result of Name of a new property" })).toHaveText('1: "Oslo" 2: "Lima"');
  await look(page, "code-path-name");
  await page.keyboard.press("Enter");

  const value = field(page, "/to/city");
  await expect(value).toBeFocused();
  await complete(page, "toUp", /^toUpperCase/);
  await page.keyboard.insertText(". oops)");
  await expect(mistake(value)).toHaveText("oops");
  await look(page, "code-path-mistake");
  await value.fill("concat(toUpperCase(.), ' ', /qty)");
  await expect(page.getByRole("status", { name: "Result of /to/city" })).toHaveText('1: "OSLO 2" 2: "LIMA 5"');
  await expect(after(page)).toContainText('"city": "LIMA 5"');
  await look(page, "code-path");
});

test("Jolt has an advanced editor", async ({ page, server }) => {
  await openMenu(component(page, (await server.find("Reshape")).id), "Advanced");
  const spec = field(page, "Jolt Specification");
  await spec.click();
  await complete(page, '[{"op', "operation");
  await complete(page, ': "sh', "shift");
  await page.keyboard.insertText(', "spec": {"*": {');
  await complete(page, '"q', /^qty/);
  await page.keyboard.insertText(' "counts[]"}}}]');
  await expect(mistake(spec)).toHaveText('"counts[]"');
  await look(page, "code-jolt-syntax");
  await spec.fill('[{"operation":"shift","spec":{"*":{"qty":7}}}]');
  await expect(mistake(spec)).toHaveText('"qty"');

  await spec.fill(
    '[{"operation":"shift","spec":{"*":{"qty":"counts[]"}}},{"operation":"modify-overwrite","spec":{"total":"=intSum(@(1,counts))"}}]',
  );
  await expect(after(page)).toContainText('"total": 7');
  await page.getByRole("button", { name: "Format", exact: true }).first().click();
  await expect(spec).toContainText('"operation": "shift"');
  await look(page, "code-jolt");
  await pickSample(page, "Type a FlowFile");
  await field(page, "Content").fill('[{"qty": 40}, {"qty": 2}]');
  await page.getByRole("button", { name: "Use as sample" }).click();
  await expect(after(page)).toContainText('"total": 42');
});
