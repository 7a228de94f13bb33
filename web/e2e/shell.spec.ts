import { component, selected } from "./support/canvas";
import { expect, look, test } from "./support/test";

test("an empty canvas offers examples, and each runs", async ({ page, server }) => {
  for (const name of ["Orders", "Logs", "Back pressure"]) {
    const { id } = await server.call("POST /nifi-api/process-groups/root/process-groups", {
      revision: { version: 0 },
      component: { name: `For ${name}` },
    });
    await page.goto(`#/process-groups/${id}`);
    const example = page.getByRole("region", { name: "Getting started" }).getByRole("button", { name });
    await expect(example).toBeVisible();
    if (name === "Orders") await look(page, "welcome");
    await example.click();
    await expect(page).toHaveURL(new RegExp(`process-groups/(?!${id})`));
    const status = async () =>
      (await server.call(`GET /nifi-api/flow/process-groups/${id}/status`)).processGroupStatus.aggregateSnapshot;
    await expect.poll(async () => (await status()).flowFilesTransferred).toBeGreaterThan(10);
    await look(page, `example-${name}`);
  }
  const totals = page.getByRole("region", { name: "The whole flow" });
  await expect(totals.getByRole("link", { name: "17 running" })).toBeVisible();
  await expect(totals.getByRole("link", { name: "0 invalid" })).toBeVisible();
  await expect(totals.getByRole("link", { name: "0 bulletins" })).toBeVisible();
});

test("the palette finds components and runs commands, and a link leads to any component", async ({ page, server }) => {
  await server.apply(`groups: {Inner: {processors: {"<b>Deep</b>": {type: LogMessage, properties: {Log Message: needle}}}}}`);
  const { id, groupId } = await server.find("<b>Deep</b>");
  await page.goto("");
  await expect(component(page, groupId)).toBeVisible();
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("combobox")).toBeFocused();
  await look(page, "palette");
  await page.keyboard.type("needle");
  await expect(page.getByRole("option")).toContainText("<b>Deep</b>");
  await look(page, "palette-search");
  await page.keyboard.press("Enter");
  await expect(component(page, id)).toBeInViewport();

  await page.getByRole("button", { name: "Zoom in" }).hover();
  await expect(page.getByRole("tooltip")).toContainText("Zoom in");
  await expect(selected(page)).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(selected(page)).toHaveCount(0);

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Search or run a command");
  await look(page, "shortcuts");
  await page.keyboard.press("Escape");

  await page.keyboard.press("/");
  await page.getByRole("combobox").fill("counters");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Counters" })).toBeVisible();

  await page.goto(`#/components/${id}`);
  await expect(component(page, id)).toBeInViewport();
  await page.goto("#/components/none");
  await expect(page.getByText("The flow has no component with the id none")).toBeVisible();
});

test("a lost server is shown, and the page catches up when it is back", async ({ page, server }) => {
  await server.apply("processors: {First: {type: LogMessage}}");
  await page.goto("");
  await expect(page.getByRole("link", { name: "1 invalid" })).toBeVisible();
  await server.stop();
  const lost = page.getByRole("alert").filter({ hasText: "figures are out of date" });
  await expect(lost).toBeVisible();
  await look(page, "lost");
  await server.start();
  await server.apply("processors: {First: {type: LogMessage}, Second: {type: LogMessage}}");
  await expect(component(page, (await server.find("Second")).id)).toBeAttached();
  await expect(lost).toBeHidden();
});

test("a chosen theme lasts, and signing out ends the session", async ({ page }) => {
  await page.goto("");
  const choose = async (name: string) => {
    await page.getByRole("button", { name: "Account and help" }).click();
    await page.getByRole("menuitem", { name }).click();
  };
  await choose("About Runnel");
  await expect(page.getByRole("dialog")).toContainText("Apache NiFi 2.11");
  await look(page, "about");
  expect(await (await page.request.get("assets/licenses.txt")).text()).toContain("react-dom");
  await page.keyboard.press("Escape");
  await choose("Dark theme");
  await choose("Sign out");
  await expect(page.getByLabel("User")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", "dark");
  expect((await page.request.get("../nifi-api/flow/status")).status()).toBe(401);
});
