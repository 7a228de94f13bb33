import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { component, openMenu } from "./support/canvas";
import { button, downloaded } from "./support/controls";
import type { Server } from "./support/server";
import { expect, look, test } from "./support/test";

const markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";

async function connectionOf(server: Server): Promise<string> {
  return (await server.call("GET /nifi-api/process-groups/root/connections")).connections[0].id;
}

/** Runs a source into a connection whose destination never runs. */
async function feed(server: Server, source: object, settings = {}) {
  const processors = { Source: source, Deliver: { type: "UpdateAttribute", terminate: "success", state: "DISABLED" } };
  const connections = [{ from: "Source", to: "Deliver", relationships: ["success"], name: "Orders", ...settings }];
  await server.apply(`processors: ${JSON.stringify(processors)}\nconnections: ${JSON.stringify(connections)}`, { start: true });
  return connectionOf(server);
}

async function openQueue(page: Page, server: Server, id: string, count: number) {
  const queued = async () => (await server.call(`POST /runnel-api/connections/${id}/flowfiles/search`, { limit: 1 })).queued;
  await expect.poll(queued).toBe(count);
  await page.goto(`#/queue/${id}`);
}

async function queueFiles(page: Page, server: Server, files: Record<string, string | Buffer>) {
  const folder = server.folder("in");
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const id = await feed(server, {
    type: "GetFile",
    schedule: "1 hour",
    properties: { "Input Directory": folder, "Batch Size": "100" },
  });
  await openQueue(page, server, id, Object.keys(files).length);
  return id;
}

function partsOf(page: Page) {
  const panel = page.getByRole("region", { name: "FlowFile", exact: true });
  const list = page.getByRole("table", { name: "FlowFiles" });
  return {
    panel,
    list,
    text: panel.getByRole("textbox", { name: "Content", exact: true }),
    press: (name: string) => panel.getByRole("button", { name, exact: true }).click(),
    view: (name: string) => panel.getByRole("radiogroup", { name: "View" }).getByText(name).click(),
    async select(name: string, view: string) {
      await list.getByRole("link", { name, exact: true }).click();
      await expect(panel.getByRole("heading")).toHaveText(name);
      await expect(panel.getByRole("radio", { name: view })).toBeChecked();
    },
  };
}

test("inspects a queue, and empties it", async ({ page, server, context }) => {
  const properties = {
    "Batch Size": "1200",
    "Custom Text": `{"id":12345678901234567890,"customer":{"name":"Zoë","vip":true},"note":"${markup}"}`,
    "Mime Type": "application/json",
    filename: `${markup}.json`,
    country: "FR",
    [markup]: markup,
    trace: `${"at some.Place\n".repeat(30)}the cause`,
  };
  const source = { type: "GenerateFlowFile", schedule: "1 hour", properties };
  const id = await feed(server, source, { name: `Orders ${markup}`, backPressureCount: 1000 });
  await openQueue(page, server, id, 1200);
  const { panel, list, text, press } = partsOf(page);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Orders ${markup}`);
  await expect(page.getByText("Back pressure · 1,200 of 1,000 FlowFiles")).toBeVisible();
  await expect(page.getByText("First 1,000 of 1,200 FlowFiles")).toBeVisible();

  // The first FlowFile is on show with no click, and markup is only text.
  await expect(panel.getByRole("heading")).toHaveText(`${markup}.json`);
  await expect(text).toContainText('"id": 12345678901234567890,');
  await expect(text).toContainText(markup);
  await expect(panel.getByRole("row").filter({ hasText: "alert" }).first().getByRole("rowheader")).toHaveText(markup);
  await expect(page.locator("main img, main script")).toHaveCount(0);

  await page.getByLabel("Attributes to show as columns").first().click();
  await page.getByRole("option", { name: "country" }).click();
  await page.keyboard.press("Escape");
  await expect(list.getByRole("cell", { name: "FR", exact: true }).first()).toBeVisible();
  await look(page, "queue");

  await panel.getByLabel("Filter attributes").fill("CAUSE");
  await expect(panel.getByRole("row")).toHaveCount(1);
  await panel.getByRole("button", { name: /^Show all/ }).click();
  await expect(panel.getByRole("row")).toContainText("the cause");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await press("Copy trace");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(properties.trace);
  await panel.getByLabel("Filter attributes").fill("uuid");

  const { flowFiles } = await server.call(`POST /runnel-api/connections/${id}/flowfiles/search`, { limit: 1200 });
  await list.getByRole("link").first().click();
  await page.keyboard.press("ArrowDown");
  await expect(panel.getByRole("row")).toContainText(flowFiles[1].uuid);

  // The filter reaches past the listing.
  const last = flowFiles[1199].uuid;
  await page.getByLabel("Filter FlowFiles").fill(`uuid=${last}`);
  await expect(page.getByText("1 match among 1,200")).toBeVisible();
  await expect(list.getByRole("cell", { name: "1,200" })).toBeVisible();
  await expect(panel.getByRole("link", { name: "Lineage" })).toHaveAttribute("href", `#/provenance/lineage/${last}`);
  await expect(text).toBeVisible();
  expect((await downloaded(button(panel, "Download"))).text).toBe(properties["Custom Text"]);

  await page.getByRole("button", { name: "Empty queue" }).click();
  const dialog = page.getByRole("dialog", { name: "Empty queue" });
  await expect(dialog).toContainText("This drops 1,200 FlowFiles");
  await look(page, "queue-emptying");
  await dialog.getByRole("button", { name: "Empty queue" }).click();
  await expect(dialog.getByRole("status")).toHaveText(/^Dropped 1,200 FlowFiles \(.*\)\.$/);
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(page.getByText("The queue is empty.")).toBeVisible();
  await expect(panel).toBeHidden();

  await page.goto(`#/queue/${id}?flowFile=${last}`);
  await page.reload();
  await expect(panel).toContainText("This FlowFile has left the queue");
});

test("shows a penalized FlowFile with 10,000 attributes, and empties all queues of its group", async ({ page, server }) => {
  const attributes = Object.fromEntries(Array.from({ length: 10_000 }, (_, index) => [`field.${index}`, `value ${index}`]));
  const flow = `
groups:
  Intake:
    processors:
      Make: {type: GenerateFlowFile, schedule: 1 hour, properties: ${JSON.stringify(attributes)}, to: Fetch}
      Fetch:
        type: FetchFile
        penalty: 1 hour
        properties: {File to Fetch: ${join(server.folder("in"), "absent")}}
        to: {not.found: Deliver}
        terminate: [success, failure, permission.denied]
      Deliver: {type: UpdateAttribute, terminate: success, state: DISABLED}`;
  await server.apply(flow, { start: true });
  const group = await server.find("Intake");
  const { connections } = await server.call(`GET /nifi-api/process-groups/${group.id}/connections`);
  const deliver = await server.find("Deliver");
  await openQueue(page, server, connections.find((each: { destinationId: string }) => each.destinationId === deliver.id).id, 1);
  const { panel, list } = partsOf(page);
  await expect(list.getByRole("columnheader", { name: "Penalized" })).toBeVisible();
  await expect(panel).toContainText("Penalized for another");
  await expect(panel).toContainText("200 of 10,004");
  await panel.getByLabel("Filter attributes").fill("field.9999=");
  await expect(panel.getByRole("row")).toContainText(["value 9999"]);

  await page.goto("#/");
  await openMenu(component(page, group.id), /^Empty/);
  const dialog = page.getByRole("dialog", { name: "Empty all queues" });
  await expect(dialog).toContainText("This drops 1 FlowFile (0 B) from the connections of this group");
  await dialog.getByRole("button", { name: "Empty all queues" }).click();
  await expect(dialog.getByRole("status")).toHaveText("Dropped 1 FlowFile (0 B).");
  await look(page, "queue-emptied");
});

test("shows each kind of content", async ({ page, server }) => {
  const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
  const packed = gzipSync('{"packed":true}');
  await queueFiles(page, server, {
    "sales.csv": `\uFEFFSales in March;;\r\n\r\nid;name;price\r\n1;"Ng; A";1,5\r\n\r\n2;${markup};2,5\r\n`,
    "order.xml": '<?xml version="1.0"?><order id="7"><!-- rush --><item>Tea <b>green</b></item><paid/></order>',
    "logo.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="80" onload="console.error('ran')"><script>console.error('ran')</script><circle cx="60" cy="40" r="30" fill="teal"/></svg>`,
    pixel: Buffer.from(pixel, "base64"),
    "bytes.bin": Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
    "events.gz": packed,
    "members.gz": Buffer.concat([packed, packed]),
    "wide.txt": Buffer.from("\uFEFFGrüße 😀", "utf16le"),
    "latin.txt": Buffer.from("Grüße aus Köln", "latin1"),
    nothing: "",
  });
  const { panel, list, text, press, view, select } = partsOf(page);

  await select("sales.csv", "Table");
  const table = panel.getByRole("table", { name: "Content" });
  await expect(table.getByRole("columnheader")).toHaveText(["Row", "id", "name", "price"]);
  await expect(table.getByRole("cell")).toHaveText(["1", "1", "Ng; A", "1,5", "2", "2", markup, "2,5"]);
  await expect(panel.getByText("Sales in March")).toBeVisible();
  await look(page, "content-table");

  await select("order.xml", "XML");
  await expect(text.locator(".cm-line").nth(3)).toHaveText("  <item>Tea <b>green</b></item>");
  await press("Expand");
  const dialog = page.getByRole("dialog", { name: "order.xml" });
  await dialog.getByRole("textbox", { name: "Content", exact: true }).click();
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("ITEM");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("status")).toHaveText("2 of 2");
  await look(page, "content-dialog");
  await dialog.getByRole("button", { name: "Close" }).click();
  await press("Format");
  await expect(text.locator(".cm-line")).toHaveCount(1);

  await select("logo.svg", "Image");
  await expect(panel.getByText("120 × 80 pixels")).toBeVisible();
  await look(page, "content-image");
  await select("pixel", "Image");
  await expect(panel.getByText("1 × 1 pixels")).toBeVisible();

  await select("bytes.bin", "Hex");
  await expect(text).toContainText("4041 4243 4445 4647 4849 4a4b 4c4d 4e4f  @ABCDEFGHIJKLMNO");
  await look(page, "content-hex");
  await view("Image");
  await expect(panel).toContainText("This is not an image");

  await select("members.gz", "JSON");
  await expect(text).toContainText('"packed": true');
  await expect(panel).toContainText("has several members");
  await select("events.gz", "JSON");
  await expect(text).toContainText('"packed": true');
  await press("Unpack gzip");
  await expect(text).toContainText("1f8b 08");

  await select("wide.txt", "Text");
  await expect(text).toHaveText("Grüße 😀");
  await select("latin.txt", "Text");
  await expect(panel).toContainText("bytes that are not UTF-8");
  await press("Options");
  await page.getByLabel("Character set").selectOption("windows-1252");
  await expect(text).toHaveText("Grüße aus Köln");

  await list.getByRole("link", { name: "nothing" }).click();
  await expect(panel).toContainText("The content is empty.");
});

test("pages through large content by ranges", async ({ page, server }) => {
  const ranges: (string | undefined)[] = [];
  page.on("request", (request) => request.url().endsWith("/content") && ranges.push(request.headers().range));
  const row = (index: number) => `${String(index).padStart(7, "0")},"é\n€"\n`;
  const id = await queueFiles(page, server, {
    "rows.csv": `number,sign\n${Array.from({ length: 200_000 }, (_, index) => row(index + 1)).join("")}`,
    "line.txt": `${"€".repeat(4_000_000)}the end`,
  });
  const { panel, text, press, view, select } = partsOf(page);

  await select("rows.csv", "Table");
  const table = panel.getByRole("table", { name: "Content" });
  await expect(table).toBeVisible();
  const firstOfSecondPage = Number(await table.getAttribute("aria-rowcount"));
  await press("Next page");
  await expect(table.getByRole("row").nth(1).getByRole("cell")).toHaveText([
    firstOfSecondPage.toLocaleString("en-US"),
    String(firstOfSecondPage).padStart(7, "0"),
    "é €",
  ]);
  await expect(table.getByRole("columnheader")).toHaveText(["Row", "number", "sign"]);

  await view("Text");
  await press("Find");
  await page.keyboard.type("0190000");
  await press("Find in later pages");
  await expect(text.getByText("0190000")).toBeInViewport();
  await look(page, "content-pages");
  await press("Find");

  const jump = async (offset: string) => {
    await panel.getByLabel("Go to offset").fill(offset);
    await page.keyboard.press("Enter");
  };
  await jump("1 GB");
  await expect(panel.getByRole("alert")).toContainText("past the end");
  await jump(String(12 + 17 * 99_999));
  await expect(text.getByText("0100000")).toBeInViewport();

  await select("line.txt", "Text");
  await press("Last page");
  await expect(panel).toContainText("to 12,000,006");
  await text.click();
  await page.keyboard.press("ControlOrMeta+End");
  await expect(text).toContainText("€the end");
  await expect(panel).not.toContainText("\uFFFD");
  expect(ranges).not.toContain(undefined);

  await server.call(`POST /nifi-api/flowfile-queues/${id}/drop-requests`);
  await expect(page.getByText("0 of 10,000 FlowFiles")).toBeVisible();
  await press("First page");
  await expect(panel.getByRole("alert")).toContainText("This FlowFile has left the queue");
});

test("taps a connection, through a restart and until it is deleted", async ({ page, server }) => {
  const properties = {
    "Custom Text": `{"note":"${markup}"}`,
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is Expression Language
    filename: "${nextInt():mod(2):equals(0):ifElse('even','odd')}.json",
  };
  const id = await feed(server, { type: "GenerateFlowFile", schedule: "200 ms", properties });
  await page.goto(`#/queue/${id}`);
  await page.getByRole("button", { name: "Tap" }).click();
  const dialog = page.getByRole("dialog", { name: "Tap" });
  const samples = dialog.getByRole("table", { name: "Samples" });
  const state = dialog.getByRole("status").last();
  await expect(samples).toContainText("odd.json");
  await expect(samples).toContainText("even.json");
  await expect(dialog.getByRole("textbox", { name: "Content", exact: true })).toContainText(`"note": "${markup}"`);

  const filter = dialog.getByRole("textbox", { name: "Filter", exact: true });
  await filter.click();
  await page.keyboard.insertText("nonsense");
  await expect(dialog.getByRole("alert").filter({ hasText: "The filter" })).toContainText("true or false");
  await page.keyboard.press("ControlOrMeta+a");
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is Expression Language
  await page.keyboard.insertText("${filename:startsWith('odd')}");
  await expect(dialog).toContainText(/[1-9]\d* did not match/);
  await dialog.getByLabel("Samples at most").selectOption("20 a second");
  await expect(samples.getByRole("row").nth(3)).toBeVisible();
  await expect(samples).not.toContainText("even.json");

  await dialog.getByRole("button", { name: "Pause" }).click();
  await expect(state).toHaveText("Paused");
  await samples.getByRole("button").first().click();
  const time = await samples.getByRole("button").first().innerText();
  await expect(dialog).toContainText(`Entered at ${time}`);
  await look(page, "tap");
  await dialog.getByRole("button", { name: "Clear", exact: true }).click();
  await expect(dialog).toContainText("The tap is paused.");
  await dialog.getByRole("button", { name: "Resume" }).click();
  await expect(state).toHaveText("Live");

  await server.stop();
  await expect(state).toHaveText("Reconnecting");
  await server.start();
  await expect(state).toHaveText("Live");
  await dialog.getByRole("button", { name: "Clear", exact: true }).click();
  await expect(samples).toContainText("odd.json");

  await server.call("PUT /nifi-api/flow/process-groups/root", { id: "root", state: "STOPPED" });
  await expect(async () => {
    await server.call(`POST /nifi-api/flowfile-queues/${id}/drop-requests`);
    const { revision } = await server.call(`GET /nifi-api/connections/${id}`);
    await server.call(`DELETE /runnel-api/connections/${id}?version=${revision.version}&allowInvalid=true`);
  }).toPass();
  await expect(dialog.getByRole("alert").filter({ hasText: "The tap has ended" })).toContainText(/connection/i);
});
