import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  connection,
  dragBetween,
  dragBy,
  dragOnto,
  hold,
  openMenu,
  pointOn,
  selected,
  selectOnly,
  shape,
  surface,
} from "./support/canvas";
import { button, downloaded } from "./support/controls";
import { Server } from "./support/server";
import { expect, look, signIn, test } from "./support/test";

const line = `
name: Orders
parameters: {region: eu}
processors:
  Make: {type: GenerateFlowFile, position: [0, 0], schedule: 1 hour, properties: {Batch Size: 3}, to: Mark}
  Mark: {type: UpdateAttribute, position: [0, 280], properties: {region: "#{region}"}, to: Log}
  Log: {type: LogAttribute, position: [640, 280], terminate: success}
`;

const note = (page: Page, text: string | RegExp) => page.getByRole("status").filter({ hasText: text });
const item = (page: Page, name: string) => page.getByRole("menuitem", { name, exact: true });

async function queues(server: Server) {
  const { components } = await server.call("GET /runnel-api/outline");
  const connections = components.filter(({ kind }: { kind: string }) => kind === "connection");
  return Object.fromEntries(
    connections.map((each: { path: string; queuedCount?: number }) => [each.path, each.queuedCount ?? 0]),
  );
}

async function summaries(server: Server, count: number) {
  const { edits } = await server.call(`GET /runnel-api/edits?count=${count}`);
  return edits.map(({ summary }: { summary: string }) => summary);
}

async function positionOf(server: Server, name: string) {
  return (await server.call(`GET /nifi-api/processors/${(await server.find(name)).id}`)).position;
}

/** Opens the line of three, with three FlowFiles waiting for Mark. */
async function openLine(page: Page, server: Server) {
  await server.apply(line);
  await page.goto("#/");
  await openMenu(shape(page, "Make"), "Run once");
  await expect.poll(() => queues(server)).toEqual({ "Make -[success]-> Mark": 3, "Mark -[success]-> Log": 0 });
}

async function openCanvasMenu(page: Page) {
  await surface(page).click({ button: "right", position: { x: 24, y: 24 } });
}

async function pickType(page: Page, name: string) {
  await expect(page.getByRole("dialog").getByRole("option").first()).toBeVisible();
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
}

test("undoes a deletion, and a second browser sees each edit", async ({ page, browser, server }) => {
  await openLine(page, server);
  const second = await browser.newContext();
  await signIn(second, server);
  const other = await second.newPage();
  await other.goto(`${server.url}/nifi/`);
  await expect(shape(other, "Log")).toBeVisible();
  const { id } = await server.find("Log");

  await openMenu(shape(page, "Log"));
  await look(page, "processor-menu");
  await item(page, "Delete").click();
  await expect(shape(other, "Log")).toBeHidden();
  await note(page, "Deleted Log.").getByRole("button", { name: "Undo" }).click();
  await expect(note(page, 'Undone: Delete processor "Log"')).toBeVisible();
  await expect(connection(other, "Mark", "Log")).toBeVisible();
  expect((await server.find("Log")).id).toBe(id);
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await expect(shape(other, "Log")).toBeHidden();
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(shape(page, "Log")).toBeVisible();

  const before = await pointOn(shape(page, "Log"));
  await dragBy(shape(other, "Log"), 0, -120);
  await expect.poll(async () => (await pointOn(shape(page, "Log"))).y).toBeLessThan(before.y - 100);
  await second.close();

  await shape(page, "Mark").click();
  await page.keyboard.press("Delete");
  await expect(page.getByRole("dialog")).toContainText("Make -[success]-> Mark: 3 FlowFiles");
  await look(page, "delete-with-data");
  await button(page, "Empty and delete").click();
  await expect(shape(page, "Mark")).toBeHidden();
  expect(await queues(server)).toEqual({});
});

test("inserts a processor and groups it, keeping the queue", async ({ page, server }) => {
  await openLine(page, server);
  const queue = (await server.find("Make -[success]-> Mark")).id;
  await hold(page, await pointOn(button(page, "Add processor")), await pointOn(connection(page, "Make", "Mark")));
  await expect(page.getByText("Insert into this connection")).toBeVisible();
  await page.mouse.up();
  await pickType(page, "ReplaceText");
  await expect(note(page, "Inserted, with success leading on.")).toBeVisible();
  await expect(connection(page, "ReplaceText", "Mark")).toBeAttached();
  await look(page, "inserted");
  expect(await server.find("Make -[success]-> ReplaceText")).toMatchObject({ id: queue, queuedCount: 3 });
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(shape(page, "ReplaceText")).toBeHidden();

  await shape(page, "Mark").click();
  await page.keyboard.press("ControlOrMeta+G");
  await page.getByRole("textbox", { name: "Name" }).fill("Enrich");
  await page.keyboard.press("Enter");
  await shape(page, "Enrich").dblclick();
  await expect(page).toHaveTitle("Enrich · Runnel");
  await expect(connection(page, "from Make", "Mark")).toBeVisible();
  expect(await server.find("Enrich/from Make -> Mark")).toMatchObject({ id: queue, queuedCount: 3 });
  await openCanvasMenu(page);
  await look(page, "group-menu");
  await item(page, "Start all").click();
  await expect.poll(async () => (await queues(server))["Enrich/success -> Log"]).toBe(3);

  await openMenu(shape(page, "Mark"), "Move to parent group");
  await expect(page.getByRole("region", { name: "Getting started" })).toBeVisible();
  await page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("link").first().click();
  await expect(connection(page, "Make", "Mark")).toBeVisible();
  expect(await queues(server)).toEqual({ "Make -[success]-> Mark": 0, "Mark -[success]-> Log": 3 });
  await button(page, "Lay out automatically").click();
  await expect.poll(() => summaries(server, 1)).toEqual(["Move 4 components"]);
  await dragOnto(shape(page, "Log"), shape(page, "Enrich"));
  await expect(note(page, "Moved Log into Enrich.")).toBeVisible();
  expect((await queues(server))["Enrich/from Mark -> Log"]).toBe(3);
});

test("builds, arranges and starts a flow by keyboard", async ({ page, server }) => {
  await page.goto("#/");
  await expect(page.getByRole("region", { name: "Getting started" })).toBeVisible();
  await look(page, "empty-canvas");
  const press = async (key: string) => {
    await expect(page.getByRole("dialog")).toBeHidden();
    await page.keyboard.press(key);
  };
  for (const type of ["LogAttribute", "UpdateAttribute"]) {
    await press("p");
    await pickType(page, type);
    await expect(selected(page)).toHaveAccessibleName(type);
  }
  await press("c");
  await page.getByRole("combobox", { name: "Filter" }).pressSequentially("log");
  await look(page, "connect-to");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Create connection" }).locator(":focus")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(selected(page)).toHaveAccessibleName("Connection from UpdateAttribute to LogAttribute");

  await press("ControlOrMeta+A");
  await expect(selected(page)).toHaveCount(3);
  const { x, y } = await positionOf(server, "LogAttribute");
  for (const key of ["ArrowRight", "ArrowRight", "ArrowUp"]) await page.keyboard.press(key);
  await expect.poll(() => positionOf(server, "LogAttribute")).toEqual({ x: x + 16, y: y - 8 });
  await press("s");
  await note(page, "2 components could not start").getByRole("button", { name: "Show why" }).click();
  await expect(page.getByRole("dialog")).toContainText(/incoming connection/i);
  await page.getByRole("dialog").getByRole("link", { name: "LogAttribute" }).click();
  await expect(selected(page)).toHaveAccessibleName("LogAttribute");
  await press("[");
  await page.getByRole("option", { name: "UpdateAttribute success" }).click();
  await expect(selected(page)).toHaveAccessibleName(/^Connection/);
});

test("aligns, colours, disables and duplicates a selection, each as one edit", async ({ page, server }) => {
  await server.apply(line);
  await page.goto("#/");
  await selectOnly(shape(page, "Make"), shape(page, "Log"));
  await openMenu(shape(page, "Make"), /^Align$/);
  await item(page, "Align top").click();
  await expect.poll(() => positionOf(server, "Log")).toEqual({ x: 640, y: 0 });
  await openMenu(shape(page, "Make"), "Change colour");
  await button(page, "Green").click();
  await look(page, "colour");
  await button(page, "Apply").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await button(page, "More actions").click();
  await item(page, "Disable").click();
  await page.keyboard.press("ControlOrMeta+D");
  await expect.poll(() => summaries(server, 1)).toEqual([expect.stringMatching(/^Paste into/)]);
  expect((await summaries(server, 4)).slice(1)).toEqual(["Disable 2 components", "Colour 2 components", "Move 2 components"]);
});

test("adds each kind of shape, and reroutes a queue into a group", async ({ page, server }) => {
  await openLine(page, server);
  const add = async (kind: string, name: string) => {
    await button(page, `Add ${kind}`).click();
    await page.getByRole("textbox", { name: "Name" }).fill(name);
    await page.keyboard.press("Enter");
  };
  await add("group", "Archive");
  await shape(page, "Archive").dblclick();
  await expect(page).toHaveTitle("Archive · Runnel");
  await expect(page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("link", { name: "Orders" })).toBeVisible();
  for (const name of ["old", "new"]) {
    await add("input port", name);
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  await add("input port", "new");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("already exists");
  await button(page, "Cancel").click();
  const at = await pointOn(surface(page), 0.2, 0.3);
  await dragBetween(page, await pointOn(button(page, "Add funnel")), at);
  const centre = await pointOn(shape(page, "Funnel"));
  expect(Math.hypot(centre.x - at.x, centre.y - at.y)).toBeLessThan(10);
  await openCanvasMenu(page);
  await item(page, "Add").click();
  await item(page, "Add label").click();
  await page.getByRole("textbox", { name: "Text" }).fill("Kept for a year");
  await button(page, "Apply").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(surface(page)).toContainText("Kept for a year");

  await page.keyboard.press("Escape");
  await expect(selected(page)).toHaveCount(0);
  await page.keyboard.press("Escape");
  await expect(selected(page)).toHaveAccessibleName("Archive");
  await page.keyboard.press("0");
  await openMenu(connection(page, "Make", "Mark"), "Reroute to…");
  await page.getByRole("option", { name: "Archive" }).click();
  await page.getByRole("option", { name: "new" }).click();
  await expect.poll(async () => (await queues(server))["Make -[success]-> Archive/new"]).toBe(3);
});

test("copies components to another server", async ({ page, browser, server }) => {
  await server.apply(line);
  await page.goto("#/");
  await selectOnly(shape(page, "Make"), shape(page, "Mark"));
  await page.keyboard.press("ControlOrMeta+C");
  await expect(note(page, "Copied 2 components.")).toBeVisible();

  const far = new Server();
  await far.start();
  const context = await browser.newContext();
  try {
    await signIn(context, far);
    const other = await context.newPage();
    await other.goto(`${far.url}/nifi/`);
    const at = await pointOn(surface(other), 0.1, 0.1);
    await other.mouse.click(at.x, at.y);
    await other.keyboard.press("ControlOrMeta+V");
    await expect(connection(other, "Make", "Mark")).toBeVisible();
    await expect(selected(other)).toHaveCount(3);
    const corner = await pointOn(shape(other, "Make"), 0, 0);
    expect(Math.hypot(corner.x - at.x, corner.y - at.y)).toBeLessThan(10);
  } finally {
    await context.close();
    await far.remove();
  }
});

test("imports a dropped file, tells what will not run, and downloads it", async ({ page, server }) => {
  const path = join(server.folder("files"), "Night_orders.yaml");
  writeFileSync(
    path,
    `${line}  Old: {type: org.example.Retired, position: [640, 0]}
  Post: {type: InvokeHTTP, position: [1200, 0], state: DISABLED, properties: {Request Password: swordfish}}`,
  );
  await page.goto("#/");
  const at = await pointOn(surface(page), 0.3, 0.3);
  const devtools = await page.context().newCDPSession(page);
  const drag = (type: "dragEnter" | "dragOver" | "drop") =>
    devtools.send("Input.dispatchDragEvent", { type, ...at, data: { items: [], files: [path], dragOperationsMask: 1 } });
  await drag("dragEnter");
  await drag("dragOver");
  await expect(page.getByText("Drop a flow file to add it")).toBeVisible();
  await drag("drop");
  await expect(page.getByRole("dialog", { name: "2 components will not run yet" })).toContainText("org.example.Retired");
  await look(page, "import-report");
  await page.keyboard.press("Escape");

  await openMenu(shape(page, "Night orders"), "Download flow definition");
  const { name, text } = await downloaded(item(page, "Download as JSON"));
  expect(name).toBe("Night_orders.json");
  expect(JSON.parse(text).flowContents.processors).toHaveLength(5);
  expect(text).not.toContain("swordfish");
  await expect(note(page, "leaves out 1 sensitive value")).toBeVisible();

  const choosing = page.waitForEvent("filechooser");
  await button(page, "Import flow file").click();
  await (await choosing).setFiles({ name: "notes.json", mimeType: "application/json", buffer: Buffer.from("{") });
  await expect(page.getByRole("alert")).toContainText("Importing notes.json failed");
});
