// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are NiFi's expressions
import { readdirSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { component } from "./support/canvas";
import { button } from "./support/controls";
import { admin, type Server } from "./support/server";
import { expect, look, signIn, test } from "./support/test";

const pipeline = (directory: string) => `
processors:
  Make: {type: GenerateFlowFile, schedule: 200 ms, properties: {Custom Text: hello}, to: Write}
  Write:
    type: PutFile
    properties: {Directory: "${directory}", Create Missing Directories: "false"}
    terminate: [success, failure]
`;

async function configure(page: Page, server: Server, name: string) {
  const { id } = await server.find(name);
  if (page.url() === "about:blank") await page.goto("");
  await component(page, id).dblclick();
  const dialog = page.getByRole("dialog", { name, exact: true });
  await expect(dialog.getByRole("tab", { name: "Properties" })).toBeFocused();
  return dialog;
}

async function saved(server: Server, name: string) {
  return server.call(`GET /runnel-api/forms/${(await server.find(name)).id}`);
}

const field = (dialog: Locator, name: string) => dialog.getByLabel(name, { exact: true }).filter({ visible: true }).first();
const row = (dialog: Locator, name: string) => dialog.locator(`[data-field="${name}"]`);
const tab = (dialog: Locator, name: string) => dialog.getByRole("tab", { name });

async function type(input: Locator, text: string) {
  await input.click();
  await input.page().keyboard.press("ControlOrMeta+A");
  await input.page().keyboard.insertText(text);
}

async function act(dialog: Locator, property: string, action: string) {
  await button(dialog, `Actions for ${property}`).click();
  await dialog.page().getByRole("menuitem", { name: action }).click();
}

test("fixes a running processor with no stop, and warns before halting it", async ({ page, server }) => {
  const out = server.folder("out");
  await server.apply(pipeline(`${out}/missing`), { start: true });
  const dialog = await configure(page, server, "Write");
  await expect(dialog.getByText("Running", { exact: true })).toBeVisible();
  await tab(dialog, "Bulletins").click();
  await expect(dialog.getByRole("tabpanel")).toContainText("missing");
  await look(page, "configure-bulletins");

  await tab(dialog, "Properties").click();
  await button(dialog, "Verify").click();
  await expect(dialog.getByRole("region", { name: "Verification" })).toContainText("Failed");
  await type(field(dialog, "Directory"), out);
  await type(field(dialog, "Maximum File Count"), "many");
  await expect(row(dialog, "Maximum File Count")).toContainText('"many" is not a whole number');
  await expect(tab(dialog, "Properties")).toHaveAccessibleName(/1 problem/);
  await button(dialog, "Apply").click();
  await expect(dialog.getByRole("alert")).toContainText("would halt what is running");
  await look(page, "configure-properties");

  await act(dialog, "Maximum File Count", "Undo my change");
  await button(dialog, "Verify again").click();
  await expect(dialog.getByRole("region", { name: "Verification" })).not.toContainText("Failed");
  await button(dialog, "Apply").click();
  await expect(page.getByText("Applied to Write.")).toBeVisible();
  await expect.poll(() => readdirSync(out).length).toBeGreaterThan(0);

  await configure(page, server, "Write");
  await type(field(dialog, "Directory"), "${filename:misspelled()}");
  await button(dialog, "Apply").click();
  await button(dialog, "Apply anyway").click();
  await expect(page.getByText("Write stands still until it is valid.")).toBeVisible();

  await configure(page, server, "Write");
  await act(dialog, "Directory", "Previous values");
  await expect(page.getByRole("cell", { name: out, exact: true })).toBeVisible();
  await look(page, "configure-previous");
  await button(page.getByRole("row").filter({ has: page.getByRole("cell", { name: out, exact: true }) }), "Use").click();
  await button(dialog, "Apply").click();
  await expect.poll(async () => (await server.find("Write")).state).toBe("running");
});

test("says what did not resume, and only shows what the user may not change", async ({ page, server }) => {
  const taken = new URL(server.url).port;
  await server.apply(`processors: {Listen: {type: ListenHTTP, properties: {Listening Port: "${taken}"}, terminate: success}}`, {
    start: true,
  });
  const dialog = await configure(page, server, "Listen");
  await expect(dialog.getByRole("alert")).toContainText("could not start");
  await type(field(dialog, "Base Path"), "in");
  await button(dialog, "Apply").click();
  await expect(dialog.getByRole("alert")).toContainText(/Applied, but.*address already in use/);
  await look(page, "configure-stalled");

  // The one account has every right, so the reply is changed on its way.
  const form = { ...(await saved(server, "Listen")), canWrite: false, canOperate: false };
  await page.route("**/runnel-api/forms/*", (route) => route.fulfill({ json: form }));
  await expect(dialog).toContainText("Read only");
  await expect(field(dialog, "Listening Port")).not.toBeEditable();
  await expect(dialog.getByRole("button", { name: /^(Apply|Stop|Verify)$/ })).toHaveCount(0);
});

test("two browsers edit one processor, and nothing typed is lost", async ({ page, server, browser, baseURL }) => {
  await server.apply(pipeline("/data"));
  const elsewhere = await browser.newContext({ baseURL });
  await signIn(elsewhere, server);
  const mine = await configure(page, server, "Make");
  const theirs = await configure(await elsewhere.newPage(), server, "Make");
  await type(field(mine, "Custom Text"), "my text");
  await type(field(mine, "File Size"), "1 KB");
  await act(mine, "File Size", "Undo my change");
  await type(field(mine, "Mime Type"), "text/mine");
  await type(field(theirs, "Custom Text"), "their text");
  await type(field(theirs, "Mime Type"), "text/theirs");
  await type(field(theirs, "Batch Size"), "7");
  await button(theirs, "Apply").click();

  await expect(field(mine, "Batch Size")).toHaveValue("7");
  await expect(mine.getByRole("group", { name: "Custom Text" })).toContainText("their text");
  await expect(button(mine, "Apply")).toBeDisabled();
  await look(page, "configure-conflict");
  await button(mine.getByRole("group", { name: "Custom Text" }), "Keep mine").click();
  await button(mine.getByRole("group", { name: "Mime Type" }), "Keep theirs").click();
  await button(mine, "Apply").click();
  await expect(mine).toBeHidden();
  expect((await saved(server, "Make")).config.properties).toEqual({
    "Custom Text": "my text",
    "Mime Type": "text/theirs",
    "Batch Size": "7",
  });
  await elsewhere.close();

  await configure(page, server, "Make");
  await type(field(mine, "Batch Size"), "8");
  const { component, revision } = await saved(server, "Make");
  await server.call(`DELETE /runnel-api/processors/${component.id}?version=${revision.version}`);
  await expect(mine.getByRole("alert")).toContainText("has been deleted");
  await server.call("POST /runnel-api/undo", {});
  await button(mine, "Apply").click();
  await expect.poll(async () => (await saved(server, "Make")).config.properties["Batch Size"]).toBe("8");
});

test("an Apply with a stale revision goes through, unless the same field was changed", async ({ page, server }) => {
  await server.apply(pipeline("/data"));
  const dialog = await configure(page, server, "Make");
  const slipIn = (properties: object) =>
    page.route(
      "**/runnel-api/processors/*",
      async (route) => {
        const { component, revision } = await saved(server, "Make");
        await server.call(`PUT /runnel-api/processors/${component.id}`, { revision, component: { config: { properties } } });
        await route.continue();
      },
      { times: 1 },
    );
  await type(field(dialog, "Batch Size"), "2");
  await slipIn({ "Batch Size": "3" });
  await button(dialog, "Apply").click();
  await button(dialog, "Keep mine").click();
  await slipIn({ "Mime Type": "text/plain" });
  await button(dialog, "Apply").click();
  await expect(dialog).toBeHidden();
  expect((await saved(server, "Make")).config.properties).toMatchObject({ "Batch Size": "2", "Mime Type": "text/plain" });
});

test("an expired sign-in keeps the open form", async ({ page, server, context }) => {
  await server.apply(pipeline("/data"));
  const dialog = await configure(page, server, "Make");
  await type(field(dialog, "Batch Size"), "42");
  await context.clearCookies();
  await expect(page.getByLabel("Password", { exact: true })).toBeFocused();
  await page.keyboard.type(admin.password);
  await page.keyboard.press("Enter");
  await expect(field(dialog, "Batch Size")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect((await saved(server, "Make")).config.properties["Batch Size"]).toBe("42");
});

test("the form works by keyboard alone, and relationships follow the draft", async ({ page, server }) => {
  await server.apply("processors: {Make: {type: GenerateFlowFile, to: Route}, Route: {type: RouteOnAttribute}}");
  const dialog = await configure(page, server, "Route");
  const { keyboard } = page;
  const reach = async (target: Locator, key = "Tab") => {
    await expect(target).toBeVisible();
    for (let left = 40; left > 0 && !(await target.evaluate((element) => element === document.activeElement)); left--) {
      await keyboard.press(key);
    }
    await expect(target).toBeFocused();
  };
  const nextTab = async (from: string) => {
    await reach(tab(dialog, from), "Shift+Tab");
    await keyboard.press("ArrowRight");
  };

  await reach(field(dialog, "Name of a new property"));
  await keyboard.type("big");
  await keyboard.press("Enter");
  await expect(field(dialog, "big")).toBeFocused();
  await keyboard.insertText("${fileSize:gt(10)}");
  await expect(tab(dialog, "Relationships")).toHaveAccessibleName(/2 problems/);
  await reach(button(dialog, "Actions for big"));
  await keyboard.press("Enter");
  await expect(page.getByRole("menu")).toBeVisible();
  await keyboard.press("Escape");
  await expect(button(dialog, "Actions for big")).toBeFocused();
  await expect(button(dialog, "Apply")).toBeVisible();

  await nextTab("Properties");
  for (const name of ["Terminate big", "Retry big"]) {
    await reach(field(dialog, name));
    await keyboard.press("Space");
  }
  await expect(tab(dialog, "Relationships")).toHaveAccessibleName(/1 problem/);
  await look(page, "configure-relationships");
  await reach(field(dialog, "Terminate unmatched"));
  await keyboard.press("Space");

  await nextTab("Relationships");
  await reach(field(dialog, "Scheduling strategy"));
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await keyboard.press(key);
  await expect(field(dialog, "Scheduling strategy")).toHaveValue("Cron driven");
  await reach(button(dialog, "Hourly"));
  await keyboard.press("Enter");
  await expect(row(dialog, "Run schedule")).toContainText(/Next runs: \S+ \d\d:\d0:00/);
  await look(page, "configure-scheduling");

  await nextTab("Scheduling");
  await reach(field(dialog, "Penalty duration"));
  await keyboard.type("5");
  await expect(row(dialog, "Penalty duration")).toContainText("is not a duration");
  await keyboard.type("mi");
  for (const key of ["ArrowDown", "Enter"]) await keyboard.press(key);
  await expect(field(dialog, "Penalty duration")).toHaveValue("5 min");
  await look(page, "configure-settings");
  await keyboard.press("Escape");
  await expect(button(dialog, "Keep editing")).toBeFocused();
  await keyboard.press("Enter");
  await reach(button(dialog, "Apply and start"));
  await keyboard.press("Enter");
  await expect(button(dialog, "Stop")).toBeFocused();
  await keyboard.press("Escape");
  await expect(dialog).toBeHidden();
  expect((await saved(server, "Route")).config).toMatchObject({
    properties: { big: "${fileSize:gt(10)}" },
    autoTerminatedRelationships: ["big", "unmatched"],
    retriedRelationships: ["big"],
    schedulingPeriod: "0 0 * * * ?",
    penaltyDuration: "5 min",
  });
});

test("secrets, parameters, services and dependent properties", async ({ page, server }) => {
  await server.apply(`
processors:
  Call: {type: InvokeHTTP, properties: {Request Username: me, Request Password: old secret, X-Gone: "1"}}
`);
  const replies: Promise<string>[] = [];
  page.on("response", (reply) => {
    if (/\/(forms|processors)\//.test(reply.url())) replies.push(reply.text().catch(() => ""));
  });
  const dialog = await configure(page, server, "Call");
  await look(page, "configure-long");
  await expect(field(dialog, "Request Password")).toHaveAttribute("placeholder", /Sensitive value set/);
  await type(field(dialog, "Request Password"), "new secret");
  await act(dialog, "X-Gone", "Remove");
  await type(field(dialog, "Name of a new property"), "X-Token");
  await dialog.getByRole("checkbox", { name: "Sensitive" }).check();
  await button(dialog, "Add property").click();
  await page.keyboard.type("token secret");

  await expect(row(dialog, "Request Body Enabled")).toBeHidden();
  await type(field(dialog, "HTTP Method"), "POST");
  await expect(row(dialog, "Request Body Enabled")).toBeVisible();
  await act(dialog, "HTTP Method", "Convert to parameter");
  await button(page.getByRole("dialog", { name: "New parameter" }), "Add").click();
  await expect(row(dialog, "HTTP Method").getByRole("link", { name: "Go to parameter" })).toBeVisible();
  await act(dialog, "Response Cookie Strategy", "Use a parameter");
  await page.keyboard.type("meth");
  await expect(page.getByRole("option", { name: "HTTP Method" })).toBeVisible();
  await look(page, "configure-parameter");
  await page.getByRole("option", { name: "HTTP Method" }).click();
  await expect(row(dialog, "Response Cookie Strategy")).toContainText('"POST" is not one of');

  await button(row(dialog, "SSL Context Service"), "New service").click();
  await page.getByRole("option", { name: /StandardSSLContextService/ }).dblclick();
  await button(page.getByRole("dialog", { name: "New controller service" }), "Add").click();
  const service = page.getByRole("dialog", { name: "StandardSSLContextService" });
  await expect(tab(service, "Properties")).toBeFocused();
  await button(service, "Cancel").click();
  await expect(row(dialog, "SSL Context Service")).toContainText("Disabled");
  await dialog.getByText("Set", { exact: true }).click();
  await look(page, "configure-references");
  await button(dialog, "Apply").click();
  await expect(dialog).toBeHidden();

  const { config } = await saved(server, "Call");
  expect(config.sensitiveDynamicPropertyNames).toEqual(["X-Token"]);
  expect(config.properties).toMatchObject({ "HTTP Method": "#{HTTP Method}", "Response Cookie Strategy": "#{HTTP Method}" });
  expect(config.properties).not.toHaveProperty("X-Gone");
  expect((await Promise.all(replies)).join()).not.toMatch(/(old|new|token) secret/);

  await configure(page, server, "Call");
  await button(row(dialog, "SSL Context Service"), "Enable service").click();
  await button(page.getByRole("dialog", { name: /^Enable/ }), "Enable").click();
  await button(row(dialog, "SSL Context Service"), "Configure").click();
  await expect(button(service, "Disable")).toBeVisible();
  await tab(service, "Referencing components").click();
  await expect(service.getByRole("link", { name: "Call" })).toBeVisible();
  await look(page, "configure-service");
  await page.getByRole("tab", { name: "Comments" }).last().click();
  await look(page, "configure-comments");
});

test("previews the draft beside its properties, and pages a long list", async ({ page, server }) => {
  const properties = Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`key ${n}`, `value ${n}`]));
  await server.apply(`processors: ${JSON.stringify({ Tag: { type: "UpdateAttribute", properties } })}`);
  const dialog = await configure(page, server, "Tag");
  await expect(dialog.getByText(/^60 of 1,00\d properties/)).toBeVisible();
  await tab(dialog, "Rules").click();
  await look(page, "configure-rules");
  await tab(dialog, "Preview").click();
  await type(field(dialog, "Filter properties"), "key 99");
  await type(field(dialog, "key 999"), "last");
  await look(page, "configure-preview");
  await button(dialog, "Apply").click();
  await expect(dialog).toBeHidden();
  expect((await saved(server, "Tag")).config.properties).toEqual({ ...properties, "key 999": "last" });
});

test("every type opens, and one that Runnel lacks", async ({ page, server }) => {
  test.slow();
  const { processorTypes } = await server.call("GET /nifi-api/flow/processor-types");
  const { controllerServiceTypes } = await server.call("GET /nifi-api/flow/controller-service-types");
  const named = (types: { type: string }[]) => Object.fromEntries(types.map(({ type }) => [type.split(".").at(-1), { type }]));
  const processors = { ...named(processorTypes), Ghost: { type: "com.example.Ghost", properties: { Haunt: "attic" } } };
  const services = named(controllerServiceTypes);
  await server.apply(`processors: ${JSON.stringify(processors)}\nservices: ${JSON.stringify(services)}`);

  const visit = async (name: string) => {
    const dialog = page.getByRole("dialog", { name, exact: true });
    await expect(tab(dialog, "Properties")).toBeFocused();
    const { declaration } = await saved(server, name);
    const first = declaration ? declaration.properties?.[0]?.name : "Haunt";
    if (first) await expect(row(dialog, first)).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
  };
  for (const name of Object.keys(processors)) {
    const { id, groupId } = await server.find(name);
    await page.goto(`#/process-groups/${groupId}/Processor/${id}`);
    await component(page, id).dblclick();
    await visit(name);
  }
  await page.goto("#/process-groups/root/controller-services");
  for (const name of Object.keys(services)) {
    await page.getByRole("button", { name: `Configure ${name}`, exact: true }).click();
    await visit(name);
  }
});
