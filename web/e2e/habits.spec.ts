// What a user of NiFi does without thinking.

import { connection, dragBetween, openMenu, selected, shape, surface } from "./support/canvas";
import { expect, test } from "./support/test";

const flow = `
groups:
  Inner:
    processors:
      Make: {type: GenerateFlowFile, position: [0, 0], schedule: 1 hour, to: Mark}
      Mark: {type: UpdateAttribute, position: [0, 280], terminate: success}
  Whole:
    engine: stateless
    processors:
      Part: {type: GenerateFlowFile, schedule: 1 hour, terminate: success}
`;

test("Back, reload and the Canvas tab return to where the user was", async ({ page, server }) => {
  await server.apply(flow);
  const { id, groupId } = await server.find("Mark");
  await page.goto(`#/process-groups/${groupId}`);
  await openMenu(connection(page, "Make", "Mark"), "List queue");
  await expect(surface(page)).toBeHidden();
  await page.goBack();
  await expect(selected(page)).toHaveAccessibleName("Connection from Make to Mark");

  await shape(page, "Mark").click();
  await expect(page).toHaveURL(new RegExp(`${groupId}/bulk/${id}$`));
  const place = await shape(page, "Mark").boundingBox();
  await page.reload();
  await expect(selected(page)).toHaveAccessibleName("Mark");
  expect(await shape(page, "Mark").boundingBox()).toEqual(place);

  // A search finds what is selected already, and out of sight.
  await dragBetween(page, { x: 20, y: 120 }, { x: 1200, y: 700 });
  await expect(shape(page, "Mark")).not.toBeInViewport();
  await page.keyboard.press("ControlOrMeta+K");
  await page.keyboard.type("Mark");
  await page.getByRole("option", { name: /^Mark/ }).first().click();
  await expect(shape(page, "Mark")).toBeInViewport();

  await page.getByRole("link", { name: "Provenance", exact: true }).click();
  await expect(surface(page)).toBeHidden();
  await page.getByRole("link", { name: "Canvas", exact: true }).click();
  await expect(shape(page, "Mark")).toBeVisible();
});

test("NiFi's links lead to the same things", async ({ page, server }) => {
  await server.apply(flow);
  const { id, groupId } = await server.find("Mark");
  await page.goto(`?processGroupId=${groupId}&componentIds=${id}`);
  await expect(selected(page)).toHaveAccessibleName("Mark");
  await page.goto(
    "#/documentation/Processor/org.apache.nifi/nifi-standard-nar/2.6.0/org.apache.nifi.processors.standard.GetFile",
  );
  await expect(page.getByRole("heading", { name: "GetFile" })).toBeVisible();
  await page.goto("#/settings/management-controller-services");
  await expect(page.getByRole("heading", { name: "Controller services" })).toBeVisible();
});

test("a stateless group is marked, and its members offer no start of their own", async ({ page, server }) => {
  await server.apply(flow);
  await page.goto("");
  await expect(shape(page, "Whole")).toContainText("Stateless");
  await shape(page, "Whole").dblclick();
  await expect(page.getByRole("navigation", { name: "Breadcrumbs" })).toContainText("Stateless");
  const menu = await openMenu(shape(page, "Part"));
  await expect(menu.getByRole("menuitem", { name: "Disable" })).toBeVisible();
  await expect(menu.getByRole("menuitem", { name: /Start|Run once/ })).toHaveCount(0);
});

test("failures that were never dismissed do not hide a new one", async ({ page, server }) => {
  await server.apply(flow);
  await page.goto(`#/process-groups/${(await server.find("Inner")).id}`);
  await expect(shape(page, "Make")).toBeVisible();
  await server.stop();
  for (const action of ["Start", "Run once", "Disable", "Duplicate"]) {
    await openMenu(shape(page, "Make"), action);
    await expect(page.getByRole("alert").filter({ hasText: `${action} failed` })).toBeVisible();
  }
  await expect(page.getByText("Start failed")).toBeHidden();
});
