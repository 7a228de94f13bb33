import type { Locator, Page } from "@playwright/test";
import { choose, row } from "./support/controls";
import { expect, look, test } from "./support/test";

const jammed = `
processors:
  Make orders: {type: GenerateFlowFile, schedule: 200 ms, properties: {File Size: 2 KB, Batch Size: "5"}, to: Orders}
  Heartbeat: {type: GenerateFlowFile, schedule: 100 ms, properties: {File Size: 100 B}, to: Count beats}
  Count beats: {type: UpdateCounter, properties: {Counter Name: beats}, terminate: success}
  Nightly: {type: GenerateFlowFile, schedule: 24 hours, to: Archive}
  Archive: {type: LogMessage, properties: {Log Level: warn, Log Message: Nothing to archive}, terminate: success}
defaultBackPressureCount: 10
groups:
  Orders:
    inputPorts: {in: {to: "<b>Store</b>"}}
    processors:
      "<b>Store</b>": {type: PutFile}
`;

function column(page: Page, index = 1): Locator {
  return page.locator(`tbody tr[aria-rowindex] > td:nth-child(${index})`);
}

test("the summary shows where a flow jams, and leads there", async ({ page, server }) => {
  await server.apply(jammed, { start: true });
  await page.goto("#/summary/processors");
  await expect(row(page, "<b>Store</b>")).toContainText(/PutFile.*Orders.*Bottleneck.*Invalid/);
  await expect(row(page, "Make orders")).toContainText("Back pressure");
  await expect(row(page, "Nightly")).toContainText("Waiting for schedule");
  await expect(row(page, "Heartbeat")).toContainText(/[1-9][\d.]*\/s/);
  await expect(page.getByRole("link", { name: "1 bulletin of Archive" })).toBeVisible();
  await look(page, "summary");

  await choose(page, "State", "Bottleneck");
  await expect(column(page)).toHaveText(["<b>Store</b>"]);
  await choose(page, "State", "Any state");
  await page.getByLabel("Filter by name").pressSequentially("generate beat");
  await page.reload();
  await expect(column(page)).toHaveText(["Heartbeat"]);
  await page.getByRole("button", { name: "Clear the filter" }).click();
  await page.getByText("Bytes", { exact: true }).click();
  await expect(row(page, "Make orders")).toContainText(/\d KB/);

  await page.getByRole("tab", { name: "Input ports 1" }).click();
  await expect(row(page, "in")).toContainText("Back pressure");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByText("The flow has no output ports.")).toBeVisible();
  await page.getByRole("tab", { name: "Process groups" }).click();
  await expect(page.getByRole("row", { name: /^Orders/ })).toContainText("Bottleneck");
  await look(page, "summary-groups");
  await page.getByRole("tab", { name: "Connections" }).click();
  await look(page, "summary-connections");
  await choose(page, "State", "Full");
  await expect(column(page, 2)).toHaveText(["in", "Make orders"]);
  await expect(page.getByRole("link", { name: /^List the 10 FlowFiles in in/ })).toHaveAttribute("href", /^#\/queue\//);

  await page.getByRole("tab", { name: "Processors" }).click();
  await page.getByRole("link", { name: "<b>Store</b>" }).click();
  const { id, groupId } = await server.find("<b>Store</b>");
  await expect(page).toHaveURL(new RegExp(`${groupId}/bulk/${id}`));
});

test("the summary's rows keep their places under the pointer, among 5,000", async ({ page, server }) => {
  const many = Array.from({ length: 5000 }, (_, i) => `  P${i}: {type: LogMessage, position: [${i}, 0]}`);
  await server.apply(`processors:\n${many.join("\n")}`);
  await page.goto("#/summary/processors");
  await expect(page.getByRole("tab", { name: "Processors 5,000" })).toBeVisible();
  expect(await column(page).count()).toBeLessThan(60);
  const { id } = await server.find("P1");
  await row(page, "P1").hover();
  const { revision } = await server.call(`GET /nifi-api/processors/${id}`);
  await server.call(`PUT /nifi-api/processors/${id}`, { revision, component: { id, name: "Z" } });
  await expect(column(page).nth(1)).toHaveText("Z");
  await expect(page.getByText("Rows keep their places")).toBeVisible();
  await page.mouse.move(0, 0);
  await expect(column(page).nth(1)).toHaveText("P2");
  await page.getByRole("button", { name: "Name", exact: true }).click();
  await expect(column(page).first()).toHaveText("Z");
});

test("counters are filtered and reset", async ({ page, server }) => {
  await page.goto("#/counters");
  await expect(page.getByText("Nothing has been counted yet.")).toBeVisible();
  await server.apply(
    `
processors:
  Make: {type: GenerateFlowFile, schedule: 24 hours, properties: {Batch Size: "1200"}, to: Count orders}
  Count orders: {type: UpdateCounter, properties: {Counter Name: orders}, to: Count lines}
  Count lines: {type: UpdateCounter, properties: {Counter Name: lines, Delta: "3"}, terminate: success}`,
    { start: true },
  );
  await expect(column(page, 3)).toHaveText(["3,600", "3,600", "1,200", "1,200"]);
  await look(page, "counters");
  await page.getByLabel("Filter by name").fill("orders");
  await row(page, "Count orders").getByRole("button", { name: "Reset" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Reset" }).click();
  await expect(column(page, 3)).toHaveText(["1,200", "0"]);
  await page.getByRole("button", { name: "Clear the filter" }).click();
  await page.getByRole("button", { name: "Reset all" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Reset all" }).click();
  await page.mouse.move(0, 0);
  await expect(column(page, 3)).toHaveText(["0", "0", "0", "0"]);
});

test("bulletins are read, filtered, paused and cleared, and stay in the history", async ({ page, server }) => {
  await server.apply(
    `
groups:
  Billing:
    processors:
      Make: {type: GenerateFlowFile, schedule: 24 hours, properties: {Batch Size: "4"}, to: Send}
      Send: {type: LogMessage, properties: {Log Level: error, Log Message: "<i>Refused</i> by the bank"}, terminate: success}
      Receive: {type: GenerateFlowFile, schedule: 24 hours, properties: {Custom Text: "{not JSON"}, to: Split}
      Split: {type: SplitJson, properties: {JsonPath Expression: "$.*"}, terminate: [split, original, failure]}`,
    { start: true },
  );
  const announce = (level: string, message: string) =>
    server.call("POST /nifi-api/controller/bulletin", { bulletin: { level, message } });
  await page.clock.install();
  await page.goto(`#/bulletins?groupId=${(await server.find("Billing")).id}`);
  await announce("INFO", "Maintenance at noon");
  await expect(row(page, "Billing/Send").first()).toContainText("<i>Refused</i> by the bank");
  await expect(page.getByText("Maintenance at noon")).toBeHidden();
  await page.getByRole("button", { name: "Clear Group" }).click();
  await expect(page.getByRole("row", { name: /Info This node Maintenance at noon/ })).toBeVisible();
  await look(page, "bulletins");

  await expect(row(page, "Billing/Split")).toBeVisible();
  await row(page, "Billing/Split").getByText("Error", { exact: true }).click();
  const details = page.getByRole("region", { name: "Bulletin", exact: true });
  await expect(details.getByRole("link", { name: "Show lineage" })).toHaveAttribute("href", /provenance\/lineage\/[\da-f-]{36}$/);
  await expect(details.getByRole("link", { name: "Go to processor" })).toHaveAttribute(
    "href",
    new RegExp((await server.find("Split")).id),
  );
  await look(page, "bulletin-details");
  await page.getByRole("button", { name: "Close details" }).click();

  await choose(page, "Level", "Error");
  await expect(page.getByText("Maintenance at noon")).toBeHidden();
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Clear" }).click();
  await page.mouse.move(0, 0);
  await expect(page.getByText("No bulletins in the last five minutes match the filters.")).toBeVisible();
  await choose(page, "Level", "Any level");
  await expect(column(page, 4)).toHaveText(["Maintenance at noon"]);

  await page.getByRole("button", { name: "Pause" }).click();
  let reads = 0;
  page.on("request", (request) => request.url().includes("/runnel-api/bulletins") && reads++);
  await page.clock.runFor(5000);
  await announce("WARNING", "Disk replaced");
  expect(reads).toBe(0);
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(column(page, 4)).toHaveText(["Disk replaced", "Maintenance at noon"]);

  await page.getByRole("tab", { name: "Error history" }).click();
  await page.getByRole("textbox", { name: "Text" }).fill("BANK");
  await expect(column(page, 5)).toHaveText(["3", ""]);
  await look(page, "bulletin-history");
  await page.goto("#/bulletins?view=history&to=2001-01-01T00:00:00Z");
  await expect(page.getByText("No warnings or errors in the last 30 days match the filters.")).toBeVisible();
  await page.goto("#/bulletins?level=loud");
  await expect(page.getByRole("alert")).toContainText("must be DEBUG, INFO, WARNING or ERROR");
});

/** A node takes a minute for each point, so these take the place of the points in its reply. */
async function givePoints(page: Page, minutes: number[], metricsAt: (minute: number) => Record<string, number>) {
  await page.unrouteAll({ behavior: "wait" });
  await page.route("**/status/history", async (route) => {
    const json = await (await route.fetch()).json();
    const start = Date.parse("2027-01-31T08:00:00Z");
    json.statusHistory.aggregateSnapshots = minutes.map((at) => ({
      timestamp: start + at * 60_000,
      statusMetrics: metricsAt(at),
    }));
    await route.fulfill({ json });
  });
}

test("diagnostics describe the process, and its history copes with no point and with one", async ({ page }) => {
  await page.goto("#/diagnostics");
  await expect(page.getByRole("region", { name: "Memory" })).toContainText(/[\d.]+ MB (resident|held)/);
  await expect(page.getByRole("region", { name: "CPU" })).toContainText(/Goroutines[1-9]/);
  await expect(page.getByRole("region", { name: "Repositories" })).toContainText(/Journal and provenance[1-9]/);
  await expect(page.getByRole("region", { name: "Data volume" })).toContainText(/B free, of/);
  await look(page, "diagnostics");

  await givePoints(page, [], () => ({}));
  await page.getByRole("button", { name: "Status history" }).click();
  await expect(page.getByText("There are no points yet.")).toBeVisible();
  await page.keyboard.press("Escape");
  await givePoints(page, [0], () => ({ usedHeap: 3 << 20, processorLoadAverage: 1_250_000 }));
  await page.getByRole("button", { name: "Status history" }).click();
  await expect(page.getByRole("region", { name: "Used Heap" })).toContainText("Min3 MBMean3 MBMax3 MBLatest3 MB");
  await expect(page.getByRole("region", { name: "Processor Load Average" })).toContainText("Latest1.25");
  await look(page, "status-history-one-point");
});

test("status history has one cursor and one zoom for its charts, shows gaps, and reads as a table", async ({ page, server }) => {
  await server.apply("processors: {Work: {type: LogMessage}}");
  const minutes = Array.from({ length: 201 }, (_, at) => at).filter((at) => at < 90 || at > 110);
  await givePoints(page, minutes, (at) => ({
    inputCount: 10 * at,
    outputCount: Math.round(900 + 600 * Math.sin(at / 9)),
    taskMillis: 40 * (at % 50),
    bytesRead: at << 20,
  }));
  await page.goto("#/summary/processors");
  await page.getByRole("button", { name: "Status history" }).click();
  const [taken, sent] = ["In", "Out"].map((way) => page.getByRole("region", { name: `FlowFiles ${way} (5 mins)` }));
  await expect(taken).toContainText("Min0Mean1,000Max2,000Latest2,000");
  await page.getByRole("checkbox", { name: "Bytes Read" }).check();
  await look(page, "status-history");

  const plot = taken.locator(".u-over");
  const at = async (share: number) => ({ position: { x: share * ((await plot.boundingBox())?.width ?? 0), y: 20 } });
  await plot.hover(await at(0.5));
  await expect(sent).toContainText("Node was down");
  await plot.hover(await at(0.2475));
  await page.mouse.down();
  await plot.hover(await at(0.3));
  await plot.hover(await at(0.4025));
  await page.mouse.up();
  await expect(taken).toContainText("Min500Mean650Max800");
  await expect(page.getByRole("region", { name: "Bytes Read" })).toContainText("Min50 MBMean65 MBMax80 MB");
  await look(page, "status-history-zoomed");

  await page.getByText("Table", { exact: true }).click();
  const points = page.getByRole("table", { name: "Points" });
  await expect(points).toHaveAttribute("aria-rowcount", "32");
  await expect(points.getByRole("row").nth(1)).toContainText("80 MB");
  await page.getByRole("button", { name: "Reset zoom" }).click();
  await expect(points).toHaveAttribute("aria-rowcount", String(minutes.length + 1));
  await page.getByText("Charts", { exact: true }).click();
  await page.getByText("1 h", { exact: true }).click();
  await expect(taken).toContainText("Min1,400");
  await plot.hover(await at(0.5));
  await page.mouse.down();
  await plot.hover(await at(0.6));
  await plot.hover(await at(0.7));
  await page.mouse.up();
  await expect(taken).not.toContainText("Min1,400");
  await plot.dblclick();
  await expect(taken).toContainText("Min1,400");
});
