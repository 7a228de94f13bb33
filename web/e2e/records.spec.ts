import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Locator, Page } from "@playwright/test";
import { component, openMenu } from "./support/canvas";
import type { Server } from "./support/server";
import { expect, look, test } from "./support/test";
import { configure, runOnce } from "./support/trials";
import { workbook } from "./support/workbook";

const schema = JSON.stringify({
  type: "record",
  name: "Order",
  namespace: "shop",
  fields: [
    { name: "id", type: "long" },
    { name: "total", type: { type: "bytes", logicalType: "decimal", precision: 24, scale: 2 } },
    { name: "placed", type: { type: "long", logicalType: "timestamp-millis" } },
    { name: "note", type: ["null", "string"] },
    {
      name: "to",
      type: {
        type: "record",
        name: "Address",
        fields: [
          { name: "city", type: "string" },
          { name: "lines", type: { type: "array", items: "string" } },
        ],
      },
    },
    { name: "token", type: "string" },
  ],
});

/** The tokens do not compress, so that the file is larger than a tap's or a preview's excerpt. */
const orders = Array.from({ length: 3000 }, (_, at) => {
  const [id, token] = [9007199254740993n + BigInt(at), createHash("sha256").update(String(at)).digest("hex")];
  const note = at % 2 ? '"<b>fragile</b>"' : null;
  return `{"id":${id},"total":12345678901234567890.10,"placed":1710037800123,"note":${note},"to":{"city":"Oslo","lines":["a","b"]},"token":"${token}"}`;
}).join("\n");

/** Convert's output waits before Deliver, which never runs. */
async function converting(server: Server, writer: string) {
  const folder = server.folder("in");
  writeFileSync(join(folder, "orders"), orders);
  await server.apply(
    `
services:
  Reader: {type: JsonTreeReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: '${schema}'}}
  Writer: {type: ${writer}}
processors:
  Get: {type: GetFile, schedule: 1 hour, properties: {Input Directory: ${folder}}, to: Convert}
  Convert: {type: ConvertRecord, state: DISABLED, properties: {Record Reader: Reader, Record Writer: Writer}, terminate: failure, to: {success: Deliver}}
  Deliver: {type: UpdateAttribute, state: DISABLED, terminate: success}
`,
    { start: true },
  );
  const [{ id }, deliver] = [await server.find("Convert"), await server.find("Deliver")];
  await expect.poll(async () => (await server.call(`GET /runnel-api/processors/${id}/samples`)).samples.length).toBe(1);
  const { revision } = await server.call(`GET /nifi-api/processors/${id}`);
  await server.call(`PUT /nifi-api/processors/${id}/run-status`, { revision, state: "STOPPED" });
  const { connections } = await server.call("GET /nifi-api/process-groups/root/connections");
  const queue: string = connections.find(({ destinationId }: { destinationId: string }) => destinationId === deliver.id).id;
  return { queue, convert: () => runOnce(server, "Convert", "Deliver", (samples) => samples.length === 1) };
}

const panelOf = (page: Page) => page.getByRole("region", { name: "FlowFile", exact: true });
const rowsOf = (within: Locator, name = "Content") => within.getByRole("table", { name, exact: true }).getByRole("row");
const firstOrder = [
  "1",
  "9007199254740993",
  "12345678901234567890.10",
  "2024-03-10T02:30:00.123Z",
  "null",
  /"lines":\["a","b"\]/,
  /./,
];

test("Avro in a queue is a table with exact values, pages and a schema", async ({ page, server }) => {
  const { queue, convert } = await converting(server, "AvroRecordSetWriter");
  await convert();
  await page.goto(`#/queue/${queue}`);
  await page.getByRole("link", { name: "orders", exact: true }).click();
  await expect(rowsOf(panelOf(page)).nth(1).getByRole("cell")).toHaveText(firstOrder);
  await look(page, "records-queue");

  await panelOf(page).getByRole("button", { name: "Expand" }).click();
  const dialog = page.getByRole("dialog", { name: "orders" });
  await expect(rowsOf(dialog).nth(2)).toContainText("<b>fragile</b>");
  await expect(dialog.getByRole("columnheader", { name: "total" })).toContainText("decimal(24,2)");
  await look(page, "records-table");
  await dialog.getByRole("button", { name: "Next page" }).click();
  await expect(dialog.getByText("Rows 201 to 400", { exact: true })).toBeVisible();
  await dialog.getByLabel("Go to row").fill("2,999");
  await page.keyboard.press("Enter");
  await expect(dialog.getByText("Rows 2,999 to 3,000 of 3,000")).toBeVisible();
  await expect(dialog.getByRole("button", { name: "Next page" })).toBeDisabled();
  await dialog.getByRole("button", { name: "Find", exact: true }).click();
  await page.keyboard.type("FRAGILE");
  await expect(rowsOf(dialog)).toHaveCount(2);
  await dialog.getByRole("button", { name: "3,000" }).click();
  await expect(page.getByRole("textbox", { name: "Values of the row" })).toContainText('"id": 9007199254743992,');
  await look(page, "records-row");
  await page.keyboard.press("Escape");
  await dialog.getByText("Schema", { exact: true }).click();
  await expect(rowsOf(dialog, "Schema of Content").filter({ hasText: "lines" })).toContainText("array of string");
  await look(page, "records-schema");
  await dialog.getByLabel("Find in content").fill("decimal");
  await expect(dialog.getByText("1 of 8 fields")).toBeVisible();
});

test("Parquet is a table in a preview, a tap and provenance", async ({ page, server }) => {
  const { queue, convert } = await converting(server, "ParquetRecordSetWriter");
  await page.goto("");
  const { dialog } = await configure(page, server, "Convert", "Preview");
  await expect(rowsOf(dialog, "Content after").nth(1).getByRole("cell")).toHaveText(firstOrder);
  await look(page, "records-preview");
  await dialog.getByRole("button", { name: "Cancel" }).click();

  await openMenu(component(page, queue), "Tap");
  await expect(page.getByRole("status").filter({ hasText: "Live" })).toBeVisible();
  await convert();
  await expect(rowsOf(panelOf(page)).nth(1).getByRole("cell")).toHaveText(firstOrder);
  await look(page, "records-tap");

  await panelOf(page).getByRole("link", { name: "Provenance" }).click();
  await page.getByRole("cell", { name: "DOWNLOAD" }).click();
  await expect(page.getByText("as records, from number 1").first()).toBeVisible();
  await page.getByRole("tab", { name: "Content" }).click();
  await expect(page.getByRole("cell", { name: "9007199254740993" })).toBeVisible();
  await look(page, "records-provenance");
});

test("a workbook has sheets, and a damaged file says what is wrong", async ({ page, server }) => {
  const made = await converting(server, "AvroRecordSetWriter");
  await made.convert();
  const [{ uuid }] = (await server.call(`POST /runnel-api/connections/${made.queue}/flowfiles/search`, { limit: 1 })).flowFiles;
  const avro = await (
    await page.request.get(`${server.url}/nifi-api/flowfile-queues/${made.queue}/flowfiles/${uuid}/content`)
  ).body();
  const folder = server.folder("files");
  const files = {
    book: workbook({
      Stock: [
        ["item", "count"],
        ["tea", 7],
        ["jam", 2.5],
      ],
      "Sales, 2024": [["Sales by region"], ["region", "sold"], ["North", 12]],
    }),
    "packed.avro.gz": gzipSync(avro),
    cut: avro.subarray(0, avro.length - 100),
    "zeros.parquet": Buffer.alloc(300),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const { id } = await server.find("Get");
  const { revision } = await server.call(`GET /nifi-api/processors/${id}`);
  await server.call(`PUT /runnel-api/processors/${id}`, {
    revision,
    component: { config: { schedulingPeriod: "200 millis", properties: { "Input Directory": folder } } },
  });
  const { connections } = await server.call("GET /nifi-api/process-groups/root/connections");
  const queue = connections.find(({ sourceId }: { sourceId: string }) => sourceId === id).id;
  await expect
    .poll(async () => (await server.call(`POST /runnel-api/connections/${queue}/flowfiles/search`, { limit: 1 })).queued)
    .toBe(4);
  await page.goto(`#/queue/${queue}`);
  const panel = panelOf(page);
  const select = (name: string) => page.getByRole("link", { name, exact: true }).click();

  await select("packed.avro.gz");
  await expect(rowsOf(panel).nth(1).getByRole("cell")).toHaveText(firstOrder);
  await select("cut");
  await expect(panel.getByRole("heading")).toHaveText("cut");
  await panel.getByLabel("Go to row").fill("2990");
  await page.keyboard.press("Enter");
  await expect(panel.getByRole("alert")).toContainText("the Avro file is cut short");
  await select("zeros.parquet");
  await expect(panel.getByRole("alert")).toContainText("This cannot be read as Parquet");
  await look(page, "records-damaged");

  await select("book");
  await expect(rowsOf(panel).nth(2).getByRole("cell")).toHaveText(["2", "jam", "2.5"]);
  await panel.getByLabel("Sheet").selectOption("Sales, 2024");
  await panel.getByLabel("Header row").fill("2");
  await expect(rowsOf(panel).nth(1).getByRole("cell")).toHaveText(["1", "North", "12"]);
  await look(page, "records-workbook");
  await panel.getByLabel("Header row").fill("");
  await expect(rowsOf(panel).nth(1)).toContainText("Sales by region");
});
