// Finds places for shapes that have none. They are kept for as long as the page lives, so nothing jumps as the flow changes.

import type { Drawing, Placement, Shape } from "../api/schema";
import { boundsOf } from "./geometry";
import { layOut, shifted } from "./layout";
import { buildScene } from "./scene";
import type { Placed, Routed } from "./store";

const gap = 128;

/** By group, and then by component. */
const found = new Map<string, Map<string, Placement>>();

export function homeless({ id, shapes }: Drawing): Shape[] {
  return shapes.filter((shape) => !shape.position && !found.get(id)?.has(shape.id));
}

/** Lays out the homeless shapes, to the right of all others. */
export async function findPlaces(drawing: Drawing): Promise<void> {
  const placements = await layOut(homeless(drawing), drawing.links);
  const { shapes, links } = placed(drawing);
  const taken = shapes.size > 0 ? buildScene(shapes, links).bounds : boundsOf([{ x: -gap, y: 0 }]);
  const corner = { x: Math.round(taken.x + taken.width + gap), y: Math.round(taken.y) };
  const places = found.get(drawing.id) ?? new Map<string, Placement>();
  for (const placement of placements) if (!places.has(placement.id)) places.set(placement.id, shifted(placement, corner));
  found.set(drawing.id, places);
}

/** A drawing with the places that were found for it, less any shape that is still homeless. */
export function placed(drawing: Drawing): { shapes: Map<string, Placed>; links: Map<string, Routed> } {
  const places = found.get(drawing.id);
  const shapes = new Map<string, Placed>();
  for (const shape of drawing.shapes) {
    const position = places?.get(shape.id)?.position;
    if (hasPosition(shape)) shapes.set(shape.id, shape);
    else if (position) shapes.set(shape.id, { ...shape, position, unsaved: true });
  }
  const links = new Map<string, Routed>();
  for (const link of drawing.links) {
    const route = places?.get(link.id);
    const holds = route?.bends?.length && [link.source, link.destination].every((end) => shapes.get(end.shapeId)?.unsaved);
    links.set(link.id, holds && !link.bends?.length ? { ...link, ...route, unsaved: true } : link);
  }
  return { shapes, links };
}

function hasPosition(shape: Shape): shape is Placed {
  return shape.position !== undefined;
}
