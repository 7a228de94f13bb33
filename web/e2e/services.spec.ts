import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openMenu, shape } from "./support/canvas";
import { expect, look, test } from "./support/test";

// Post never gets a FlowFile, so it calls nothing. Its URL is the test's own server all the same.
const flow = (url: string) => `
services:
  Trust:
    type: PEMEncodedSSLContextProvider
    comments: The system's authorities.
    properties: {Private Key Source: UNDEFINED, Certificate Authorities Source: SYSTEM}
groups:
  Send:
    services:
      Keys: {type: StandardSSLContextService, properties: {Keystore Filename: missing.p12}}
    inputPorts: {in: {to: Post}}
    processors:
      Post:
        type: InvokeHTTP
        properties: {HTTP URL: "${url}", SSL Context Service: Trust}
        terminate: [Original, Response, Retry, No Retry, Failure]
`;

test("services are listed by scope, enabled and disabled with their users, added and deleted", async ({ page, server }) => {
  await server.apply(flow(server.url));
  const stateOfPost = async () => (await server.find("Post")).state;
  await page.goto("#/process-groups/root/controller-services");
  const row = (name: string) => page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });
  await expect(row("Trust")).toContainText("Disabled");
  await expect(row("Keys")).toBeHidden();
  await page.getByRole("combobox", { name: "Group" }).fill("Send");
  await page.keyboard.press("Enter");
  await expect(row("Keys")).toContainText("Invalid");
  await expect(row("Trust").getByRole("link", { name: "NiFi Flow" })).toBeVisible();
  await look(page, "services");

  await page.getByRole("link", { name: "Trust" }).click();
  const details = page.getByRole("region", { name: "Service details" });
  await page.getByRole("button", { name: "Enable Trust" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("radio", { name: "Service and referencing components" }).check();
  await look(page, "service-enable");
  await page.keyboard.press("Enter");
  await expect(row("Trust")).toContainText("Enabled");
  await expect.poll(stateOfPost).toBe("running");
  await expect(details.getByRole("listitem")).toContainText(["Running"]);
  await look(page, "service-details");

  await page.getByRole("button", { name: "Disable Trust" }).click();
  await expect(dialog.getByRole("list", { name: "Will be stopped or disabled" })).toContainText("Post");
  await look(page, "service-disable");
  await dialog.getByRole("button", { name: "Disable" }).click();
  await expect(row("Trust")).toContainText("Disabled");
  await expect.poll(stateOfPost).toBe("stopped");

  await page.getByRole("link", { name: "Keys" }).click();
  await expect(details.getByRole("list", { name: "Problems" })).toContainText("missing.p12");
  await page.getByRole("button", { name: "Enable Keys" }).click();
  await expect(dialog).toContainText("It is invalid");
  await dialog.getByRole("button", { name: "Enable" }).click();
  await expect(row("Keys")).toContainText("Enabling");
  await page.getByRole("button", { name: "More for Keys" }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(dialog).toBeHidden();
  await expect(row("Keys")).toBeHidden();

  await page.getByRole("radiogroup", { name: "Whose services" }).getByText("Controller").click();
  await expect(page.getByText("There are no services here")).toBeVisible();
  await page.getByRole("button", { name: "New service" }).click();
  await page.getByLabel("Search types").fill("StandardSSL");
  await page.keyboard.press("Enter");
  const naming = page.getByRole("dialog", { name: "New controller service" });
  await expect(naming.getByLabel("Name")).toBeFocused();
  await page.keyboard.type("Node TLS");
  await page.keyboard.press("Enter");
  await expect(naming).toBeHidden();
  await dialog.getByRole("button", { name: "Close", exact: true }).first().click();
  await expect(row("Node TLS")).toContainText("Controller");
  await expect(details.getByRole("heading", { name: "Node TLS" })).toBeVisible();
});

test("state is filtered, and cleared a key at a time or whole", async ({ page, server }) => {
  const folder = server.folder("in");
  writeFileSync(join(folder, "one.txt"), "1");
  await server.apply(
    `
processors:
  Get: {type: GetFile, schedule: 1 day, properties: {Input Directory: ${JSON.stringify(folder)}}, to: Count}
  Count:
    type: UpdateAttribute
    properties: {Store State: Store state locally, Stateful Variables Initial Value: "0", seen: "1", last: "\${filename}"}
    terminate: [success, set state fail]
`,
    { start: true },
  );
  await page.goto("");
  await openMenu(shape(page, "Count"), /^View state/);
  const dialog = page.getByRole("dialog", { name: "State of Count" });
  await expect(dialog.getByRole("row", { name: /last one.txt/ })).toBeVisible();
  await look(page, "state");
  await dialog.getByLabel("Filter keys and values").fill("ONE");
  await expect(dialog.getByRole("row", { name: /seen/ })).toBeHidden();

  await dialog.getByRole("button", { name: "Clear last" }).click();
  const clear = page.getByRole("button", { name: "Clear", exact: true });
  await clear.click();
  await expect(page.getByRole("dialog", { name: "Clear key" }).getByRole("alert")).toContainText("not stopped");
  await server.call("POST /runnel-api/stop", { ids: [(await server.find("Count")).id] });
  await expect.poll(async () => (await server.find("Count")).state).toBe("stopped");
  await clear.click();
  await expect(dialog.getByText("No entry matches the filter.")).toBeVisible();
  await dialog.getByRole("button", { name: "Clear the filter" }).click();
  await expect(dialog.getByRole("row", { name: /seen/ })).toBeVisible();
  await dialog.getByRole("button", { name: "Clear state" }).click();
  await clear.click();
  await expect(dialog.getByText("Nothing is stored.")).toBeVisible();
});
