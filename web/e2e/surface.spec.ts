import type { Page, Route } from "@playwright/test";
import { connect, connection, dragBetween, dragBy, grip, hold, pointOn, selected, shape, surface } from "./support/canvas";
import type { Server } from "./support/server";
import { expect, look, test } from "./support/test";

const handles = (page: Page, part: string) => page.locator(`[data-handle=${part}]`);
const zoomLevel = (page: Page) => page.getByRole("button", { name: "Actual size" });

/** A shape or a connection as the server has it, by its name. */
async function saved(server: Server, name: string, group = "root") {
  const { shapes, links } = await server.call(`GET /runnel-api/process-groups/${group}/drawing`);
  return [...shapes, ...links].find((each) => each.name === name || each.text === name);
}

const jammed = `
processors:
  Make orders:
    type: GenerateFlowFile
    position: [0, 0]
    schedule: 100 millis
    properties: {File Size: 2 KB}
    comments: Stands in for the <b>shop</b>.
    style: {background-color: "#7048e8"}
    to: Complain
  Complain:
    type: LogMessage
    position: [0, 232]
    properties: {Log Level: error, Log Message: the order is late}
  Store: {type: PutFile, position: [0, 464], terminate: success, retry: failure}
  Legacy: {type: com.example.Unheard, position: [640, 464], state: DISABLED}
groups:
  Archive:
    position: [640, 0]
    inputPorts: {in: {to: Drop}}
    processors:
      Drop: {type: UpdateAttribute, terminate: success}
funnels:
  Gather: {position: [792, 330]}
labels:
  - {text: "Orders wait here", position: [1080, 464], width: 160, height: 80, style: {font-size: 16px}}
connections:
  - {from: Complain, to: Store, backPressureCount: 20, expiration: 1 hour}
  - {from: Make orders, to: Archive}
  - {from: Make orders, to: Gather}
  - {from: Store, relationships: failure, to: Store}
`;

test("shows back pressure, the bottleneck, problems and bulletins", async ({ page, server }) => {
  await server.apply(jammed, { start: true });
  await page.goto("#/");
  const queue = connection(page, "Complain", "Store");
  await expect(queue).toContainText("Full");
  await expect(queue.getByRole("img", { name: "Expires" })).toBeVisible();
  await expect(connection(page, "Store", "Store").getByRole("img", { name: "Retried" })).toBeVisible();
  await expect(shape(page, "Complain")).toContainText("Back pressure");
  await expect(shape(page, "Store")).toContainText("Bottleneck");
  await expect(shape(page, "Legacy")).toContainText("missing type");
  await expect(connection(page, "Make orders", "Archive")).toContainText(/Toin.*\d\/s/);

  const card = page.getByRole("tooltip");
  await queue.getByText("Full").hover();
  await expect(card).toContainText("Back pressure starts at 20 FlowFiles");
  await shape(page, "Store").getByText("Invalid").hover();
  await expect(card).toContainText("Directory");
  await shape(page, "Make orders").getByRole("img", { name: "Has comments" }).hover();
  await expect(card).toContainText("Stands in for the <b>shop</b>.");
  await page.mouse.move(0, 0);
  await expect(card).toBeHidden();
  await look(page, "surface-jammed");

  await shape(page, "Complain")
    .getByRole("img", { name: /bulletin/ })
    .hover();
  await expect(card).toContainText("the order is late");
  await look(page, "surface-bulletins");
  await page.keyboard.press("-");
  await page.keyboard.press("-");
  await page.keyboard.press("-");
  await page.mouse.move(0, 0);
  await look(page, "surface-far");
  // From afar, the whole shape calls for its card.
  const { x, y } = await grip(shape(page, "Complain"));
  await page.mouse.move(x, y);
  await card.getByRole("link", { name: "Show all bulletins" }).click();
  await expect(page).toHaveURL(/bulletins\?sourceId=/);
});

const plain = `
processors:
  Make: {type: GenerateFlowFile, position: [0, 0]}
  Mark: {type: UpdateAttribute, position: [0, 400]}
  Log: {type: LogAttribute, position: [640, 400], terminate: success}
labels:
  - {text: Remember, position: [640, 0], width: 160, height: 80}
connections:
  - {name: made, from: Make, to: Mark}
`;

test("selects, moves, bends, resizes, reroutes and connects", async ({ page, server }) => {
  await server.apply(plain);
  const held: Route[] = [];
  let holding = false;
  await page.route("**/arrange", (route) => (holding ? held.push(route) : route.continue()));
  await page.goto("#/");
  await expect(zoomLevel(page)).toHaveText("100%");
  const [make, mark, log] = ["Make", "Mark", "Log"].map((name) => shape(page, name));
  const tag = connection(page, "Make", "Mark");

  for (const [index, at] of [await pointOn(make, 0.5, 1.4), await pointOn(mark, 0.5, -0.4)].entries()) {
    await page.mouse.dblclick(at.x, at.y);
    await expect(handles(page, "bend")).toHaveCount(index + 1);
  }
  const second = await pointOn(handles(page, "bend").last());
  await dragBetween(page, second, { x: second.x + 200, y: second.y });
  await dragBetween(page, await pointOn(tag), { x: second.x + 180, y: second.y });
  await expect.poll(() => saved(server, "made")).toMatchObject({ labelIndex: 1, bends: [{ x: 176 }, { x: 376 }] });
  await look(page, "surface-bends");
  await handles(page, "bend").first().dblclick();
  await expect.poll(async () => (await saved(server, "made")).bends).toHaveLength(1);

  await page.keyboard.down("Shift");
  await dragBetween(page, await pointOn(make, -0.1, -0.2), await pointOn(mark, 1.5, 1.2));
  await page.keyboard.up("Shift");
  await expect(selected(page)).toHaveCount(3);

  // Another's edit arrives in the middle of a drag, and the reply to the drop is held back.
  holding = true;
  const from = await grip(make);
  await hold(page, from, { x: from.x - 43, y: from.y });
  const other = await saved(server, "Log");
  await server.call(`PUT /nifi-api/processors/${other.id}`, {
    revision: { version: other.version },
    component: { id: other.id, config: { comments: "mine" } },
  });
  await expect(log.getByRole("img", { name: "Has comments" })).toBeVisible();
  await page.mouse.up();
  await expect.poll(() => held.length).toBe(1);
  expect((await grip(make)).x).toBe(from.x - 40);
  holding = false;
  await held[0].continue();
  await expect.poll(() => saved(server, "made")).toMatchObject({ bends: [{ x: 336 }] });
  expect((await saved(server, "Mark")).position).toEqual({ x: -40, y: 400 });

  const before = await grip(log);
  await hold(page, before, { x: before.x, y: before.y - 100 });
  await page.keyboard.press("Escape");
  await page.mouse.up();
  expect(await grip(log)).toEqual(before);

  await page.getByText("Remember").click();
  const corner = await pointOn(handles(page, "corner"));
  await dragBetween(page, corner, { x: corner.x + 80, y: corner.y + 40 });
  await expect.poll(async () => (await saved(server, "Remember")).size).toEqual({ width: 240, height: 120 });

  await tag.click();
  await dragBetween(page, await pointOn(handles(page, "end")), await pointOn(log));
  await expect(connection(page, "Make", "Log")).toBeVisible();

  await hold(page, await pointOn(mark), await pointOn(make));
  await expect(surface(page).getByRole("status")).toHaveText("This processor takes no input");
  await look(page, "surface-connecting");
  await page.mouse.up();

  await hold(page, await grip(mark), await pointOn(connection(page, "Make", "Log")));
  await expect(surface(page).getByRole("status")).toHaveText("Insert into this connection");
  await page.mouse.up();
  await expect(connection(page, "Mark", "Log")).toBeAttached();
  await dragBy(mark, -200, -160);

  await connect(mark, mark);
  await expect(page.getByRole("dialog")).toContainText("success");
});

test("lays out a flow that has no positions, remembers the view, and works by keyboard", async ({ page, server }) => {
  await server.apply(`
groups:
  Inner:
    processors:
      Route: {type: RouteOnAttribute, properties: {big: "\${fileSize:gt(9)}"}, to: {big: Keep, unmatched: Keep}}
      Keep: {type: ReplaceText, to: {success: Log, failure: Keep}}
      Log: {type: LogAttribute, terminate: success}
`);
  await page.goto("#/");
  await shape(page, "Inner").dblclick();
  await expect(surface(page)).toHaveAttribute("data-drawn", "7");
  await look(page, "surface-laid-out");
  const { id } = await server.find("Inner");
  const tags = connection(page, "Route", "Keep");
  const places = async () => Promise.all([shape(page, "Route"), tags.first(), tags.last()].map((each) => pointOn(each)));

  const start = await places();
  await dragBetween(page, { x: 100, y: 400 }, { x: 160, y: 410 });
  const panned = await places();
  expect(panned[0].x - start[0].x).toBeCloseTo(60);
  await dragBy(shape(page, "Log"), 200, 0);
  await expect.poll(async () => (await saved(server, "Route", id)).position).toBeDefined();
  await page.reload();
  expect(await places()).toEqual(panned);

  const level = await zoomLevel(page).innerText();
  await page.mouse.move(100, 400);
  await page.mouse.wheel(0, -300);
  await expect(zoomLevel(page)).not.toHaveText(level);

  await page.getByRole("application", { name: "Canvas" }).focus();
  await page.keyboard.press("Tab");
  await expect(page.locator("[data-component]:focus")).toBeInViewport();
  await expect(page.getByRole("tooltip")).toContainText(/Stopped|Invalid/);
  await page.keyboard.press("Space");
  await expect(selected(page)).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");

  await server.apply("processors: {Alone: {type: LogAttribute}}");
  await expect(page.getByText("This group does not exist")).toBeVisible();
  await look(page, "surface-gone");
  await page.getByRole("link", { name: "Go to the root group" }).click();
  await expect(shape(page, "Alone")).toBeInViewport();
});

test("draws a remote group, and says why it does not run", async ({ page, server }) => {
  await server.apply("remoteGroups: {Head office: {url: https://nifi.invalid/nifi}}");
  await page.goto("");
  await expect(shape(page, "Head office")).toContainText("not supported: remote process groups");
  await look(page, "surface-remote");
});

test("mounts only what is in sight of 1,000 processors, and takes gestures from afar", async ({ page, server }) => {
  const cells = Array.from({ length: 1000 }, (_, i) => [
    `P${i}`,
    { type: "UpdateAttribute", position: [Math.floor(i / 25) * 480, (i % 25) * 256], to: `P${(i + 1) % 1000}` },
  ]);
  await server.apply(`processors: ${JSON.stringify(Object.fromEntries(cells))}`);
  const { id, groupId } = await server.find("P512");
  await page.goto(`#/process-groups/${groupId}/Processor/${id}`);
  await expect(surface(page)).toHaveAttribute("data-drawn", "2000");
  await expect(selected(page)).toBeInViewport();
  await expect(zoomLevel(page)).toHaveText("100%");
  expect(await page.locator("[data-component]").count()).toBeLessThan(100);

  await page.getByRole("img", { name: "Minimap" }).click({ position: { x: 10, y: 28 } });
  await expect(shape(page, "P0")).toBeInViewport();

  await page.getByRole("button", { name: "Fit", exact: true }).click();
  await expect(page.locator("[data-component]")).toHaveCount(1);
  await look(page, "surface-thousand");
  const at = await grip(shape(page, "P512"));
  await surface(page).click({ position: { x: 8, y: 8 } });
  await expect(page.locator("[data-component]")).toHaveCount(0);
  await dragBetween(page, at, { x: at.x + 8, y: at.y });
  await expect.poll(async () => (await saved(server, "P512")).position.x).toBeGreaterThan(9650);
});
