import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { dragBetween, pointOn } from "./support/canvas";
import { downloaded } from "./support/controls";
import type { Server } from "./support/server";
import { expect, look, test } from "./support/test";

async function countEvents(server: Server, component: string, type: string) {
  const search = { exact: { component, type }, summarize: true, maxResults: 10_000 };
  return (await server.call("POST /runnel-api/provenance/search", search)).events.length;
}

/** Starts a flow that reads the files, and resolves with the folder that it writes to. */
async function run(server: Server, files: Record<string, string>, middle: string) {
  const [input, output] = [server.folder("in"), server.folder("out")];
  for (const [name, text] of Object.entries(files)) writeFileSync(join(input, name), text);
  const flow = `
processors:
  Read: {type: GetFile, properties: {Input Directory: ${input}}, schedule: 1 hour, to: First}
${middle}
  Write: {type: PutFile, properties: {Directory: ${output}, Conflict Resolution Strategy: replace}, terminate: [success, failure]}`;
  await server.apply(flow, { start: true });
  return output;
}

const rewrite = `
  First: {type: UpdateAttribute, properties: {customer: "\${filename:substringBefore('.')}"}, to: Rewrite}
  Rewrite:
    type: ReplaceText
    properties: {Search Value: pending, Replacement Value: shipped}
    to: {success: Write}
    terminate: failure`;

const orders = { "acme.json": '{"order": 1, "state": "pending"}', "globex.json": '{"order": 2, "state": "pending"}' };
const rowsOf = (page: Page, table: string) => page.getByRole("table", { name: table }).locator("tbody tr[aria-rowindex]");

test("follows a lineage and replays", async ({ page, server }) => {
  const output = await run(server, orders, rewrite);
  await expect.poll(() => countEvents(server, "Write", "DROP")).toBe(2);
  await page.goto("#/provenance");
  await expect(rowsOf(page, "Events")).toHaveCount(10);
  await look(page, "provenance");

  await page.getByLabel("Filename").fill("ACME*");
  await page.keyboard.press("Enter");
  await expect(rowsOf(page, "Events")).toHaveCount(5);
  await rowsOf(page, "Events").filter({ hasText: "SEND" }).getByRole("link", { name: "Show lineage" }).click();
  const graph = page.getByRole("group", { name: "Lineage graph" });
  const event = page.getByRole("region", { name: "Event", exact: true });
  await expect(graph.getByRole("button")).toHaveCount(6);
  await expect(event).toContainText(join(output, "acme.json"));

  await page.getByRole("slider", { name: "Time" }).press("Home");
  await expect(graph.getByRole("button")).toHaveCount(2);
  await page.keyboard.press("ArrowRight");
  await expect(graph.getByRole("button").last()).toHaveAccessibleName("ATTRIBUTES_MODIFIED First");
  await page.keyboard.press("End");

  const first = graph.getByRole("button", { name: "RECEIVE Read" });
  const start = await pointOn(first);
  await dragBetween(page, start, { x: start.x + 80, y: start.y });
  await expect.poll(async () => Math.round((await pointOn(first)).x - start.x)).toBe(80);
  await page.mouse.wheel(0, 4000);
  await expect(first).not.toBeInViewport();
  await page.getByRole("button", { name: "Fit" }).click();
  await expect(first).toBeInViewport();
  await first.press("Enter");
  await expect(event).toContainText("Cannot be replayed");
  await expect(event.getByRole("button", { name: "Replay" })).toBeDisabled();

  await graph.getByRole("button", { name: "CONTENT_MODIFIED Rewrite" }).click();
  await event.getByRole("tab", { name: "Content" }).click();
  await expect(event.getByLabel("Content before")).toContainText("pending");
  await expect(event.getByLabel("Content after")).toContainText("shipped");
  await look(page, "lineage-difference");
  await event.getByText("Input", { exact: true }).click();
  expect((await downloaded(event.getByRole("button", { name: "Download" }))).text).toBe(orders["acme.json"]);

  rmSync(join(output, "acme.json"));
  await event.getByRole("button", { name: "Replay" }).click();
  await expect(graph.getByRole("button", { name: "REPLAY Rewrite" })).toBeVisible();
  await expect.poll(() => countEvents(server, "Write", "DROP")).toBe(3);
  expect(readFileSync(join(output, "acme.json"), "utf8")).toContain("shipped");
  await page.getByRole("button", { name: "Refresh" }).click();
  await expect(graph.getByRole("button", { name: "SEND Write" })).toHaveCount(2);
  await look(page, "lineage-replayed");

  const image = (await downloaded(page.getByRole("button", { name: "Download image" }))).text;
  expect(image).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*REPLAY/s);
  expect(image).not.toContain("var(");
  await event.getByRole("link", { name: "Follow the copy" }).click();
  await expect(rowsOf(page, "Steps")).toContainText([/REPLAY/, /CONTENT_MODIFIED/, /SEND/, /DROP/]);
});

test("searches, keeps the search in the address, and replays all that match", async ({ page, server }) => {
  const output = await run(server, { ...orders, "<b>initech.json": "pending" }, rewrite);
  await expect.poll(() => countEvents(server, "Write", "DROP")).toBe(3);
  await page.goto("#/provenance");
  const rows = rowsOf(page, "Events");
  await page.getByRole("combobox", { name: "Component", exact: true }).fill("First");
  await page.getByRole("option", { name: "First", exact: true }).click();
  await expect(rows).toHaveCount(3);

  await page.getByRole("button", { name: "Filters" }).click();
  await page.getByRole("combobox", { name: "Attribute or field" }).fill("customer");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("needs a value");
  await page.getByRole("combobox", { name: "Test" }).click();
  await page.getByRole("option", { name: "is not" }).click();
  await page.getByLabel("Value").fill("acme");
  await page.getByLabel("Minimum size").fill("lots");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("minimumFileSize");
  await page.getByLabel("Minimum size").fill("1");
  await page.getByLabel("Time", { exact: true }).click();
  await look(page, "provenance-time");
  await page.getByRole("button", { name: "Last hour" }).click();
  await expect(rows).toHaveCount(2);

  await page.reload();
  await expect(page.getByLabel("Value")).toHaveValue("acme");
  await expect(rows.filter({ hasText: "<b>initech.json" })).toHaveCount(1);
  await rows.first().getByRole("link").first().press("ArrowDown");
  await expect(rows.last()).toHaveAttribute("data-selected");
  const event = page.getByRole("region", { name: "Event", exact: true });
  await expect(event).toContainText("UpdateAttribute");
  await look(page, "provenance-event");
  await event.getByRole("tab", { name: "Attributes" }).click();
  await expect(event.getByRole("tabpanel")).toContainText(/customer/);
  await look(page, "provenance-attributes");

  rmSync(output, { recursive: true });
  await page.getByRole("button", { name: "Replay all" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("will go through the flow again");
  await look(page, "provenance-replay-all");
  await dialog.getByRole("button", { name: "Replay 2 FlowFiles" }).click();
  await expect(dialog).toContainText("Done: 2 FlowFiles queued");
  await expect.poll(() => countEvents(server, "Write", "DROP")).toBe(5);
  expect(readdirSync(output).sort()).toEqual(["<b>initech.json", "globex.json"]);
  await dialog.getByRole("button", { name: "Done" }).click();

  await page.goto("#/provenance/lineage/no-such-flowfile");
  await expect(page.getByRole("alert")).toContainText("no-such-flowfile");
});

test("folds a split and merge of 9,000, and pages through its events", async ({ page, server }) => {
  const lines = Array.from({ length: 9000 }, (_, at) => `line ${at}`).join("\n");
  const splitAndMerge = `
  First: {type: SplitText, properties: {Line Split Count: 1}, to: {splits: Tag}, terminate: [original, failure]}
  Tag: {type: UpdateAttribute, properties: {seen: yes}, to: Merge}
  Merge: {type: MergeContent, properties: {Merge Strategy: Defragment}, to: {merged: Write}, terminate: [original, failure]}`;
  await run(server, { "lines.txt": lines }, splitAndMerge);
  await expect.poll(() => countEvents(server, "Write", "DROP")).toBe(1);

  await page.goto("#/provenance?eventType=ATTRIBUTES_MODIFIED&component=Tag");
  await page.getByRole("button", { name: "Show older" }).click();
  await expect(page.getByText("The newest 400 events")).toBeVisible();
  await page.getByRole("link", { name: "Show lineage" }).first().click();
  const graph = page.getByRole("group", { name: "Lineage graph" });
  await graph.getByRole("button", { name: "FORK First" }).press("Enter");
  await page.getByRole("button", { name: "Show all 9,000 children" }).click();
  await graph.getByRole("button", { name: "ATTRIBUTES_MODIFIED Tag ×8,999" }).press("Enter");
  await expect(page.getByRole("heading", { name: "8,999 ATTRIBUTES_MODIFIED events" })).toBeVisible();
  await look(page, "lineage-folded");

  const uuid = await rowsOf(page, "Steps").nth(3).getByRole("cell").last().innerText();
  await page.getByLabel("Find a FlowFile UUID").fill(uuid);
  await expect(rowsOf(page, "Steps")).toHaveCount(1);
  await rowsOf(page, "Steps").click();
  await expect(graph.getByRole("button", { name: `FlowFile ${uuid.slice(0, 8)}` })).toBeVisible();
  await expect(graph.getByRole("button", { name: "8,998 FlowFiles" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Event", exact: true })).toContainText(uuid);
});
