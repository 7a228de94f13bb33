import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { surface } from "./support/canvas";
import { expect, test } from "./support/test";

const shared = process.env.RUNNEL_SHARED;

type Placed = { position: { x: number; y: number } };
interface Group extends Record<(typeof shapeLists)[number], Placed[] | undefined> {
  name: string;
  connections?: unknown[];
  processGroups: (Group & Placed)[] | undefined;
}

const shapeLists = [
  "processors",
  "inputPorts",
  "outputPorts",
  "funnels",
  "labels",
  "processGroups",
  "remoteProcessGroups",
] as const;

const shapesOf = (group: Group) => shapeLists.flatMap((list): Placed[] => group[list] ?? []);
const sizeOf = (group: Group) => shapesOf(group).length + (group.connections?.length ?? 0);

/** A group and all within it, each with the names that lead to it. */
function within(group: Group, path: string[] = []): { group: Group; path: string[] }[] {
  return [{ group, path }, ...(group.processGroups ?? []).flatMap((inner) => within(inner, [...path, inner.name]))];
}

test("the ten largest public flows open with each shape where its file has it", async ({ page, server }) => {
  test.skip(!shared, "RUNNEL_SHARED is not set");
  const folder = join(shared ?? "", "flows/definitions");
  const bytes = (name: string) => statSync(join(folder, name)).size;
  const names = readdirSync(folder).sort((a, b) => bytes(b) - bytes(a));
  const drawingOf = (id: string) => server.call(`GET /runnel-api/process-groups/${id}/drawing`);

  for (const name of names.slice(0, 10)) {
    const file = JSON.parse(readFileSync(join(folder, name), "utf8"));
    // A registry's snapshot has the definition inside it.
    const flowSnapshot = file.content?.flowSnapshot ?? file;
    // An import is stopped, and its services are disabled.
    const imported = await server.call("POST /nifi-api/process-groups/root/process-groups/import", {
      groupName: name,
      positionDTO: { x: 0, y: 0 },
      revisionDTO: { version: 0 },
      flowSnapshot,
    });
    const [top, ...inner] = within(flowSnapshot.flowContents);
    const busiest = inner.sort((a, b) => sizeOf(b.group) - sizeOf(a.group)).slice(0, 1);
    for (const { group, path } of [top, ...busiest]) {
      let { id } = imported;
      for (const step of path)
        id = (await drawingOf(id)).shapes.find(
          (each: Group & { kind: string }) => each.kind === "group" && each.name === step,
        ).id;
      await page.goto(`#/process-groups/${id}`);
      const [first] = (await drawingOf(id)).shapes;
      await expect(surface(page), name).toHaveAttribute("data-drawn", String(sizeOf(group)));
      await expect(
        page
          .getByRole("navigation")
          .getByText(path.at(-1) ?? name)
          .last(),
      ).toBeAttached();
      const screenshots = process.env.RUNNEL_SCREENSHOTS;
      if (screenshots) await page.screenshot({ path: join(screenshots, `flow-${name}-${path.length}.png`) });

      await page.goto(`#/process-groups/${id}/bulk/${first.id}`);
      await expect(page.locator(`[data-component="${first.id}"][aria-current]`)).toBeInViewport();
      const drawn = await page
        .locator("[data-component]:not([aria-roledescription=connection])")
        .evaluateAll((shapes: HTMLElement[]) => shapes.map(({ offsetLeft, offsetTop }) => ({ x: offsetLeft, y: offsetTop })));
      const filed = shapesOf(group).map(({ position }) => position);
      const astray = drawn.filter((at) => !filed.some(({ x, y }) => Math.hypot(x - at.x, y - at.y) < 1));
      expect(astray, name).toEqual([]);
      if (screenshots) await page.screenshot({ path: join(screenshots, `flow-${name}-${path.length}-near.png`) });
    }
  }
});
