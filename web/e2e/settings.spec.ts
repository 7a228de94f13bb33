import { component, connect, shape } from "./support/canvas";
import { choose } from "./support/controls";
import type { Server } from "./support/server";
import { expect, look, test } from "./support/test";

const flow = `
parameterContexts:
  English: {parameters: {word: hello}}
processors:
  Make: {type: GenerateFlowFile, schedule: 1 day, position: [0, 0], to: Stamp}
  Stamp: {type: ReplaceText, position: [0, 260], to: {success: Log}, terminate: failure}
  Log: {type: LogAttribute, state: disabled, position: [0, 520], terminate: success}
groups:
  Archive:
    position: [560, 0]
    inputPorts: {in: {to: out}}
    outputPorts: [out]
    groups: {Deep: {}}
  Bare: {position: [560, 260], inputPorts: {door: {state: disabled}}}
labels:
  - {text: Note, position: [560, 520]}
`;

const drawingOf = (server: Server, group = "root") => server.call(`GET /runnel-api/process-groups/${group}/drawing`);

test("a new connection asks for relationships and ports, and mostly needs only Enter", async ({ page, server }) => {
  await server.apply(flow, { start: true });
  const dialog = page.getByRole("dialog", { name: "Create connection" });
  const made = async () => (await drawingOf(server)).links.filter((link: { name?: string }) => link.name);
  await page.goto("");

  await connect(shape(page, "Stamp"), shape(page, "Bare"));
  await expect(dialog.getByRole("radio", { name: "door" })).toBeChecked();
  const door = await server.call(`GET /nifi-api/input-ports/${(await server.find("door")).id}`);
  await server.call(`DELETE /nifi-api/input-ports/${door.id}?version=${door.revision.version}`);
  await expect(dialog).toContainText("Bare has no input port");
  await expect(dialog.getByRole("button", { name: "Connect" })).toBeDisabled();
  await look(page, "connect-no-port");
  await page.keyboard.press("Escape");

  await connect(shape(page, "Make"), shape(page, "Archive"));
  await expect(dialog.getByRole("checkbox", { name: "success Connected to Stamp" })).toBeFocused();
  await expect(dialog.getByRole("radio", { name: "in" })).toBeChecked();
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect((await drawingOf(server)).links).toContainEqual(
    expect.objectContaining({ relationships: ["success"], destination: expect.objectContaining({ port: "in" }) }),
  );

  await connect(shape(page, "Stamp"), shape(page, "Archive"));
  await expect(dialog).toContainText("Choose at least one relationship.");
  await dialog.getByRole("checkbox", { name: "failure Terminated" }).check();
  await dialog.getByLabel("Name", { exact: true }).fill("Rejects");
  await look(page, "connect");
  await dialog.getByText("Queue settings").click();
  await dialog.getByLabel("Back pressure object threshold").fill("25");
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect(await made()).toMatchObject([{ name: "Rejects", relationships: ["failure"], backPressureCount: 25 }]);
});

test("a connection is configured and led elsewhere while its source runs", async ({ page, server }) => {
  await server.apply(flow, { start: true });
  const [stamp, archive] = [await server.find("Stamp"), await server.find("Archive")];
  const { id } = (await drawingOf(server)).links.find((link: { source: { id: string } }) => link.source.id === stamp.id);
  const saved = () => server.call(`GET /nifi-api/connections/${id}`);
  const queuedIn = async (id: string) =>
    (await server.call(`GET /nifi-api/connections/${id}`)).status.aggregateSnapshot.flowFilesQueued;
  await expect.poll(() => queuedIn(id)).toBe(1);
  await page.goto("");
  await component(page, id).dblclick();
  const dialog = page.getByRole("dialog", { name: "Configure connection" });
  await expect(dialog.getByLabel("Name", { exact: true })).toBeFocused();
  await page.keyboard.type("Stamped");
  await dialog.getByRole("checkbox", { name: "failure Terminated" }).check();
  await choose(page, "Destination", "Archive › in");
  await choose(page, "Add a prioritizer", "Oldest FlowFile first");
  await choose(page, "Add a prioritizer", "Priority attribute");
  const up = dialog.getByRole("button", { name: "Move Priority attribute up" });
  await up.press("Enter");
  await expect(dialog.getByText("1. Priority attribute")).toBeVisible();
  await expect(up).toBeFocused();
  await choose(page, "Load balance strategy", "Round robin");

  const expiration = dialog.getByLabel("FlowFile expiration");
  await expiration.fill("soon");
  await expiration.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("FlowFile expiration: ");
  await expect(expiration).toHaveAttribute("aria-invalid", "true");
  await look(page, "connection");
  await expiration.fill("1 hour");

  // Someone else changes one field that is being edited, and one that is not.
  const theirs = { name: "Theirs", backPressureObjectThreshold: 5 };
  await server.call(`PUT /runnel-api/connections/${id}`, { revision: (await saved()).revision, component: theirs });
  await dialog.getByRole("button", { name: "Keep mine" }).click();
  await expect(dialog.getByLabel("Back pressure object threshold")).toHaveValue("5");
  await dialog.getByRole("button", { name: "Apply" }).click();
  await expect(dialog).toBeHidden();
  expect(await saved()).toMatchObject({
    component: {
      name: "Stamped",
      destination: { groupId: archive.id },
      selectedRelationships: ["failure", "success"],
      backPressureObjectThreshold: 5,
      flowFileExpiration: "1 hour",
      loadBalanceStrategy: "ROUND_ROBIN",
      prioritizers: [expect.stringContaining("PriorityAttribute"), expect.stringContaining("Oldest")],
    },
  });

  // The queued FlowFile went along, and so enters the group.
  const inside = (await drawingOf(server, archive.id)).links[0].id;
  await expect.poll(() => queuedIn(inside)).toBe(1);

  await component(page, id).dblclick();
  await dialog.getByRole("checkbox", { name: "failure" }).uncheck();
  await dialog.getByRole("button", { name: "Apply" }).click();
  await expect(dialog.getByRole("alert")).toContainText(/would halt what is running.*Stamp.*failure/s);
  await dialog.getByRole("button", { name: "Apply anyway" }).click();
  await expect(dialog).toBeHidden();
  expect((await server.find("Stamp")).state).toBe("invalid");
});

test("a group, a port and a label are configured", async ({ page, server }) => {
  await server.apply(flow);
  const [archive, deep, out] = [await server.find("Archive"), await server.find("Deep"), await server.find("out")];
  const label = (await drawingOf(server)).shapes.find((shape: { kind: string }) => shape.kind === "label");
  await page.goto("");

  await component(page, label.id).dblclick();
  const dialog = page.getByRole("dialog", { name: /^Configure/ });
  await dialog.getByLabel("Text").fill("<b>Two</b>\nlines");
  await choose(page, "Font size", "18px");
  await look(page, "label");
  await dialog.getByLabel("Text").press("Control+Enter");
  await expect(dialog).toBeHidden();
  expect((await server.call(`GET /nifi-api/labels/${label.id}`)).component).toMatchObject({
    label: "<b>Two</b>\nlines",
    style: { "font-size": "18px" },
  });

  await component(page, archive.id).click({ button: "right" });
  await page.getByRole("menuitem", { name: /^Configure/ }).click();
  await dialog.getByRole("button", { name: "New context" }).click();
  await expect(page.getByRole("dialog", { name: "New parameter context" }).getByLabel("Name")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("combobox", { name: "Parameter context" })).toHaveValue("Archive");
  await dialog.getByLabel("Apply to all groups within").check();
  await choose(page, "Execution engine", "Stateless");
  await dialog.getByLabel("Stateless flow timeout").fill("2 min");
  await dialog.getByLabel("Default object threshold").fill("many");
  await dialog.getByRole("button", { name: "Apply" }).click();
  await expect(dialog.getByRole("alert")).toHaveText("Default object threshold must be a whole number");
  await look(page, "group");
  await dialog.getByLabel("Default object threshold").fill("2,000");
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect((await server.call(`GET /nifi-api/process-groups/${archive.id}`)).component).toMatchObject({
    executionEngine: "STATELESS",
    statelessFlowTimeout: "2 min",
    defaultBackPressureObjectThreshold: 2000,
  });
  expect((await drawingOf(server, deep.id)).parameterContext.component.name).toBe("Archive");

  await page.goto(`#/process-groups/${archive.id}`);
  await component(page, out.id).dblclick();
  await dialog.getByLabel("Name").fill("rejected");
  await choose(page, "Port function", "Failure");
  await look(page, "port");
  await dialog.getByRole("button", { name: "Apply" }).click();
  await expect(dialog).toBeHidden();
  expect((await server.call(`GET /nifi-api/output-ports/${out.id}`)).component).toMatchObject({
    name: "rejected",
    portFunction: "FAILURE",
  });
});
