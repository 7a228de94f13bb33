import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { shape } from "./support/canvas";
import { downloaded, row } from "./support/controls";
import type { Server } from "./support/server";
import { expect, look, test } from "./support/test";

async function edit(page: Page, button: string, value: string) {
  await page.getByRole("button", { name: button }).click();
  await page.getByRole("dialog").getByLabel("Value", { exact: true }).fill(value);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
}

async function review(page: Page) {
  await page.getByRole("button", { name: "Review and apply" }).click();
  return page.getByRole("dialog", { name: "Apply changes" });
}

async function apply(page: Page) {
  const dialog = await review(page);
  await dialog.getByRole("button", { name: "Apply" }).click();
  await expect(dialog).toBeHidden();
  await expect(page.getByText("not applied")).toHaveCount(0);
}

async function contextNamed(server: Server, name: string) {
  const { parameterContexts } = await server.call("GET /nifi-api/flow/parameter-contexts");
  return parameterContexts.find((context: { component: { name: string } }) => context.component.name === name);
}

test("a running flow uses a parameter that is changed", async ({ page, server }) => {
  const [staging, input, output] = [server.folder("staging"), server.folder("in"), server.folder("out")];
  await server.apply(
    `
name: Greetings
parameterContext: Production
parameterContexts:
  Production:
    description: What the live flow reads.
    parameters:
      greeting: {value: hello, description: Replaces the content of each file.}
      batch: 10
      token: {sensitive: true}
processors:
  Get:
    type: GetFile
    schedule: 100 ms
    properties: {Input Directory: ${JSON.stringify(input)}, Polling Interval: 0 sec, Batch Size: "#{batch}"}
    to: Greet
  Greet:
    type: ReplaceText
    properties: {Replacement Strategy: Always Replace, Evaluation Mode: Entire text, Replacement Value: "#{greeting}"}
    terminate: failure
    to: Put
  Put: {type: PutFile, properties: {Directory: ${JSON.stringify(output)}}, terminate: [success, failure]}
`,
    { start: true },
  );
  const passed = async (name: string) => {
    writeFileSync(join(staging, name), "?");
    renameSync(join(staging, name), join(input, name));
    await expect.poll(() => readdirSync(output)).toContain(name);
    return readFileSync(join(output, name), "utf8");
  };
  expect(await passed("before")).toBe("hello");

  await page.goto("#/parameter-contexts");
  await edit(page, "Edit greeting", "bonjour");
  await edit(page, "Edit batch", "plenty");
  await page.getByRole("link", { name: "greeting", exact: true }).click();
  const details = page.getByRole("region", { name: "Parameter details" });
  await expect(details.getByRole("listitem")).toHaveText(/Greet.*Running/);
  await look(page, "parameter-details");

  // What waits to be applied outlives a visit to another page.
  await details.getByRole("link", { name: "Greet" }).click();
  await expect(page).toHaveURL(/process-groups/);
  await page.goBack();
  const dialog = await review(page);
  await expect(dialog.getByRole("list", { name: "Would become invalid" })).toContainText(/Get.*Batch Size/s);
  await expect(dialog.getByRole("button", { name: "Apply" })).toBeDisabled();
  await look(page, "parameters-review");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Revert batch" }).click();

  await review(page);
  await expect(dialog.getByRole("list", { name: "Changes" })).toHaveText(/greeting Changed.*hello → bonjour/);
  await expect(dialog.getByRole("list", { name: "Will restart" })).toHaveText(/^Greet/);
  await dialog.getByRole("button", { name: "Apply" }).click();
  await expect(dialog).toBeHidden();
  expect(await passed("after")).toBe("bonjour");
});

test("a context is made, inherits, holds secrets and assets, and is deleted", async ({ page, server }) => {
  await server.apply("parameterContexts: {Shared: {parameters: {host: db.internal, port: 5432}}}");
  await page.goto("#/parameter-contexts");
  await page.getByRole("button", { name: "New context" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("Tset");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Tset" })).toBeVisible();
  await page.getByRole("tab", { name: "Settings" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Test");
  await page.getByRole("combobox", { name: "Inherit from a context" }).click();
  await page.getByRole("option", { name: "Shared" }).click();
  await look(page, "context-settings");
  await apply(page);

  await page.getByRole("tab", { name: "Assets" }).click();
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Upload" }).click();
  await (await choosing).setFiles({ name: "clés.pem", mimeType: "text/plain", buffer: Buffer.from("certificate") });
  expect((await downloaded(page.getByRole("button", { name: "Download clés.pem" }))).text).toBe("certificate");
  await look(page, "assets");
  await page.getByRole("button", { name: "Make a parameter of clés.pem" }).click();
  await dialog.getByLabel("Name").fill("host");
  await expect(dialog).toContainText("has a parameter of this name");
  await dialog.getByLabel("Name").fill("keys");
  await page.keyboard.press("Enter");

  await page.getByRole("button", { name: "Add parameter" }).click();
  await dialog.getByLabel("Name").fill("password");
  await dialog.getByLabel("Sensitive").check();
  await dialog.getByLabel("Value", { exact: true }).fill("hunter2");
  await look(page, "parameter");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Add parameter" }).click();
  await dialog.getByLabel("Name").fill("suffix");
  await dialog.getByText("Empty string").click();
  await dialog.getByRole("button", { name: "OK" }).click();
  await edit(page, "Override host", "localhost");
  await expect(page.locator("body")).not.toContainText("hunter2");
  await look(page, "parameters");
  await apply(page);
  await expect(row(page, "password")).toContainText("Sensitive value set");
  await expect(row(page, "suffix")).toContainText("Empty string");
  await expect(row(page, "keys")).toContainText("Asset: clés.pem");
  await expect(row(page, "port").getByRole("link", { name: "Shared" })).toBeVisible();

  await page.getByRole("button", { name: "Edit password" }).click();
  await dialog.getByLabel("Description").fill("From the vault.");
  await dialog.getByRole("button", { name: "OK" }).click();
  await page.getByRole("button", { name: "Edit suffix" }).click();
  await dialog.getByText("No value").click();
  await dialog.getByRole("button", { name: "OK" }).click();
  await page.getByRole("button", { name: "Delete keys" }).click();
  await edit(page, "Edit host", "mine");
  const { id, revision } = await contextNamed(server, "Test");
  const parameters = [{ parameter: { name: "host", value: "theirs" } }];
  await server.call(`PUT /nifi-api/parameter-contexts/${id}`, { id, revision, component: { id, parameters } });
  await page.getByRole("button", { name: "Keep mine" }).click();
  await apply(page);
  const saved = (await contextNamed(server, "Test")).component.parameters;
  expect(saved.map(({ parameter }: { parameter: Record<string, string> }) => [parameter.name, parameter.value])).toEqual([
    ["host", "mine"],
    ["password", "********"],
    ["suffix", undefined],
  ]);
  await page.getByLabel("Filter parameters").fill("vault");
  await expect(page.getByRole("row")).toHaveText([/Name/, /password/]);

  await page.getByRole("tab", { name: "Assets" }).click();
  await page.getByRole("button", { name: "Delete clés.pem" }).click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("This context has no assets.")).toBeVisible();
  await page.getByRole("button", { name: "Delete context" }).click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("heading", { name: "Shared" })).toBeVisible();
  expect(await contextNamed(server, "Test")).toBeUndefined();
});

test("a change that stands, though a restart fails, says so", async ({ page, server }) => {
  await server.apply(
    `
parameters: {port: 0}
processors:
  Listen: {type: ListenHTTP, properties: {Listening Address: 127.0.0.1, Listening Port: "#{port}"}, terminate: success}
`,
    { start: true },
  );
  const taken = new URL(server.url).port;
  await page.goto("#/parameter-contexts");
  await edit(page, "Edit port", taken);
  await apply(page);
  await expect(page.getByRole("alert")).toContainText(/was changed, but .*Listen.* did not start/);
  await expect(row(page, "port")).toContainText(taken);
});

test("a property becomes a parameter, in a context that is made for its group", async ({ page, server }) => {
  await server.apply("processors: {Swap: {type: ReplaceText, properties: {Replacement Value: hello}}}");
  await page.goto("");
  await shape(page, "Swap").dblclick();
  await page.getByRole("button", { name: "Actions for Replacement Value" }).click();
  await page.getByRole("menuitem", { name: "Convert to parameter" }).click();
  const dialog = page.getByRole("dialog", { name: "New parameter" });
  await dialog.getByLabel("Parameter context").fill("Words");
  await look(page, "new-parameter");
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect((await contextNamed(server, "Words")).component).toMatchObject({
    parameters: [{ parameter: { name: "Replacement Value", value: "hello" } }],
    boundProcessGroups: [{ component: { name: "NiFi Flow" } }],
  });
});
