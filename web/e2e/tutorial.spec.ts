import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, connection, dragBetween, openMenu, pointOn, shape, surface } from "./support/canvas";
import { admin } from "./support/server";
import { expect, look, test } from "./support/test";

// These are the steps of docs/tutorial.md, in its words.
test("builds a file flow from nothing, mends it while it runs, and replays", async ({ page, context, server }) => {
  const [input, output] = [server.folder("in"), server.folder("out")];
  writeFileSync(join(input, "order.txt"), "order 7: pending");
  const delivered = () => existsSync(join(output, "order.txt")) && readFileSync(join(output, "order.txt"), "utf8");
  const dialog = page.getByRole("dialog");
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const openTab = (name: string) => page.getByRole("tab", { name }).click();
  const set = async (name: string, value: string) => {
    await dialog.getByRole("textbox", { name, exact: true }).click();
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.type(value);
  };
  const terminate = async (...names: string[]) => {
    await openTab("Relationships");
    for (const name of names) await dialog.getByRole("checkbox", { name: `Terminate ${name}` }).check();
  };
  const apply = async () => {
    await press("Apply");
    await expect(dialog).toBeHidden();
  };

  await context.clearCookies();
  await page.goto(server.url);
  await page.getByLabel("User").fill(admin.username);
  await page.getByLabel("Password", { exact: true }).fill(admin.password);
  await press("Sign in");

  await expect(page.getByText("This canvas is empty")).toBeVisible();
  for (const [at, type] of ["GetFile", "ReplaceText", "PutFile"].entries()) {
    await dragBetween(page, await pointOn(page.getByRole("button", { name: "Add processor" })), { x: 500, y: 180 + at * 240 });
    await expect(dialog.getByRole("option").first()).toBeVisible();
    await page.keyboard.type(type);
    await page.keyboard.press("Enter");
    await expect(shape(page, type)).toBeVisible();
  }
  for (const [from, to] of [
    ["GetFile", "ReplaceText"],
    ["ReplaceText", "PutFile"],
  ]) {
    await connect(shape(page, from), shape(page, to));
    await press("Connect");
    await expect(connection(page, from, to)).toBeVisible();
  }
  await look(page, "tutorial-unconfigured");

  await shape(page, "GetFile").dblclick();
  await set("Input Directory", input);
  await apply();
  await shape(page, "ReplaceText").dblclick();
  await set("Search Value", "pending");
  await set("Replacement Value", "shiped");
  await terminate("failure");
  await apply();
  await shape(page, "PutFile").dblclick();
  await set("Directory", output);
  await dialog.getByRole("combobox", { name: "Conflict Resolution Strategy" }).click();
  await page.getByRole("option", { name: /^replace/ }).click();
  await terminate("success", "failure");
  await apply();

  await openMenu(shape(page, "GetFile"), /^Start/);
  await expect(connection(page, "GetFile", "ReplaceText")).toContainText("1 (16 B)");
  await openMenu(connection(page, "GetFile", "ReplaceText"), "List queue");
  await expect(page.getByText("order 7: pending")).toBeVisible();
  await page.getByRole("link", { name: "Canvas", exact: true }).click();
  await surface(page).click({ button: "right", position: { x: 24, y: 24 } });
  await page.getByRole("menuitem", { name: "Start all" }).click();
  await expect.poll(delivered).toBe("order 7: shiped");

  await shape(page, "ReplaceText").dblclick();
  await set("Replacement Value", "shipped");
  await openTab("Preview");
  await expect(dialog.getByText("order 7: shipped")).toBeVisible();
  await look(page, "tutorial-preview");
  await apply();

  await openMenu(shape(page, "ReplaceText"), "View data provenance");
  await page.getByRole("link", { name: "Show lineage" }).click();
  await openTab("Content");
  await expect(page.getByLabel("Content after")).toContainText("shiped");
  await press("Replay");
  await expect.poll(delivered).toBe("order 7: shipped");
});
