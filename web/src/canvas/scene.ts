import type { Link, Placement } from "../api/schema";
import { type Box, boundsOf } from "./geometry";
import { groupBy } from "./groupBy";
import { type Lane, type Route, routeOf } from "./routes";
import { sizeOf } from "./sizes";
import type { Placed } from "./store";

export interface ShapeItem {
  id: string;
  shape: Placed;
  box: Box;
  /** All that it draws on. */
  extent: Box;
}

export interface LinkItem extends Route {
  id: string;
  link: Link;
  from: ShapeItem;
  to: ShapeItem;
  lane: Lane;
  extent: Box;
}

export type Item = ShapeItem | LinkItem;

/** Where everything is. An item that has not changed is the same object as in the scene before. */
export interface Scene {
  shapes: ReadonlyMap<string, ShapeItem>;
  links: ReadonlyMap<string, LinkItem>;
  /** From back to front: labels, other shapes, the tags of connections. Lines run just in front of the labels. */
  items: Item[];
  bounds: Box;
}

export const emptyScene: Scene = { shapes: new Map(), links: new Map(), items: [], bounds: boundsOf([]) };

export function isLink(item: Item): item is LinkItem {
  return "link" in item;
}

export function isLabel(item: Item): item is ShapeItem & { shape: { kind: "label" } } {
  return !isLink(item) && item.shape.kind === "label";
}

/** Whether all of it can be in the page at once, and a pan still be smooth without a GPU. */
export function isSmall({ items }: Scene): boolean {
  return items.length <= 120;
}

export function itemOf(scene: Scene, id: string | undefined): Item | undefined {
  return id === undefined ? undefined : (scene.shapes.get(id) ?? scene.links.get(id));
}

/** Places a drawing, with some changes that are not saved yet. Of two for one component, the later counts. */
export function buildScene(
  placed: ReadonlyMap<string, Placed>,
  drawn: ReadonlyMap<string, Link>,
  drafts: Placement[] = [],
  before: Scene = emptyScene,
): Scene {
  const changes = new Map<string, Placement>();
  for (const draft of drafts) changes.set(draft.id, { ...changes.get(draft.id), ...draft });
  const changed = <T extends { id: string }>(part: T): T => (changes.has(part.id) ? { ...part, ...changes.get(part.id) } : part);

  const shapes = new Map<string, ShapeItem>();
  for (const shape of [...placed.values()].map(changed)) {
    const old = before.shapes.get(shape.id);
    shapes.set(shape.id, old?.shape === shape ? old : shapeItem(shape));
  }

  const links = new Map<string, LinkItem>();
  for (const bundle of groupBy([...drawn.values()].map(changed), bundleOf).values()) {
    bundle.forEach((link, index) => {
      const [from, to] = [shapes.get(link.source.shapeId), shapes.get(link.destination.shapeId)];
      if (!from || !to) return;
      const old = before.links.get(link.id);
      const lane = { index, count: bundle.length };
      const same = old?.link === link && old.from === from && old.to === to;
      links.set(
        link.id,
        same && old.lane.index === index && old.lane.count === lane.count ? old : linkItem(link, from, to, lane),
      );
    });
  }

  const all = [...shapes.values()];
  const items = [
    ...all.filter(isLabel).sort((a, b) => (a.shape.zIndex ?? 0) - (b.shape.zIndex ?? 0)),
    ...all.filter((item) => !isLabel(item)),
    ...[...links.values()].sort((a, b) => (a.link.zIndex ?? 0) - (b.link.zIndex ?? 0)),
  ];
  return { shapes, links, items, bounds: boundsOf(items.map(({ extent }) => extent)) };
}

/** Connections in one bundle would lie on each other. */
function bundleOf({ id, bends, source: { shapeId: from }, destination: { shapeId: to } }: Link): string {
  if (bends?.length) return id;
  return from < to ? `${from} ${to}` : `${to} ${from}`;
}

function shapeItem(shape: Placed): ShapeItem {
  const box = { ...shape.position, ...sizeOf(shape) };
  return { id: shape.id, shape, box, extent: box };
}

function linkItem(link: Link, from: ShapeItem, to: ShapeItem, lane: Lane): LinkItem {
  const route = routeOf(link, from.box, to.box, lane);
  return { id: link.id, link, from, to, lane, ...route, extent: boundsOf([route.box, ...route.line]) };
}
