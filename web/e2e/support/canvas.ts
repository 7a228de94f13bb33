import { expect, type Locator, type Page } from "@playwright/test";

export interface Point {
  x: number;
  y: number;
}

/** The canvas, once it has drawn its group. */
export function surface(page: Page) {
  return page.locator("[data-drawn]");
}

/** A shape by its name. One without a name goes by its kind, such as "Funnel". */
export function shape(page: Page, name: string) {
  return page.locator("[data-component]").and(page.getByRole("group", { name, exact: true }));
}

/** A shape or a connection's tag, by its id. */
export function component(page: Page, id: string) {
  return page.locator(`[data-component="${id}"]`);
}

/** The tag of the connection between two shapes. */
export function connection(page: Page, from: string, to: string) {
  return shape(page, `Connection from ${from} to ${to}`);
}

/** The selected shapes and connections. */
export function selected(page: Page) {
  return page.locator("[data-component][aria-current=true]");
}

/** A point in the window, at fractions of an element's width and height. */
export async function pointOn(target: Locator, across = 0.5, down = 0.5): Promise<Point> {
  await expect(target).toBeVisible();
  const box = await target.boundingBox();
  if (!box) throw new Error(`${target} is not on show`);
  return { x: box.x + box.width * across, y: box.y + box.height * down };
}

/** Presses at one point and moves to another, and leaves the button down. */
export async function hold(page: Page, from: Point, to: Point) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
}

export async function dragBetween(page: Page, from: Point, to: Point) {
  await hold(page, from, to);
  await page.mouse.up();
}

/** Where to take hold of a shape to move it. A drag from its centre makes a connection. */
export function grip(target: Locator) {
  return pointOn(target, 0.2, 0.15);
}

/** Moves a shape, and all that is selected with it, by some pixels. */
export async function dragBy(target: Locator, x: number, y: number) {
  const from = await grip(target);
  await dragBetween(target.page(), from, { x: from.x + x, y: from.y + y });
}

/** Drops a shape on a group or a connection. */
export async function dragOnto(target: Locator, onto: Locator) {
  await dragBetween(target.page(), await grip(target), await pointOn(onto));
}

/** Drags a new connection from one shape to another, or to itself. */
export async function connect(from: Locator, to: Locator) {
  const page = from.page();
  // A connection to the shape itself has to leave it first.
  await hold(page, await pointOn(from), await pointOn(from, 1.2, 0.5));
  const end = await pointOn(to);
  await page.mouse.move(end.x, end.y, { steps: 4 });
  await page.mouse.up();
}

/** Selects shapes and connections, and nothing else. */
export async function selectOnly(first: Locator, ...others: Locator[]) {
  await first.click();
  for (const other of others) await other.click({ modifiers: ["Shift"] });
}

/** Opens a component's menu, and chooses an item of it if one is named. */
export async function openMenu(target: Locator, item?: string | RegExp) {
  await target.click({ button: "right" });
  const menu = target.page().getByRole("menu");
  if (item) await menu.getByRole("menuitem", { name: item }).click();
  return menu;
}
