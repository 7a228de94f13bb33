// The viewport changes at each frame of a pan, so those who follow it subscribe outside React, or select something coarse.

import { create } from "zustand";
import type { Dimensions, Position } from "../api/schema";
import { attachPanZoom, type PanZoom } from "../ui/panZoom";
import { type Box, boundsOf, centreOf, contains, moved, overlaps } from "./geometry";
import { isSmall, itemOf } from "./scene";
import { useStage } from "./stage";
import { centredOn, fitted, leastZoom, mostZoom, recall, remember, sightOf, type Viewport } from "./viewport";

export const useCamera = create<Viewport & Dimensions>(() => ({ x: 0, y: 0, zoom: 1, width: 0, height: 0 }));

const restMs = 200;

let attached: { pane: HTMLElement; panZoom: PanZoom } | undefined;
let lastMove = 0;

/** Whether the view moved just now. What can wait, waits. */
export function isMoving(): boolean {
  return performance.now() - lastMove < restMs;
}

/** Whether the near view is on show. Further out its figures cannot be read, or a large group has too many in sight. */
export function isNear(): boolean {
  return useCamera.getState().zoom >= (isSmall(useStage.getState().scene) ? 0.55 : 0.8);
}

export function sight(): Box {
  return sightOf(useCamera.getState());
}

export function toFlow(client: Position): Position {
  const { x, y, zoom } = useCamera.getState();
  const { left = 0, top = 0 } = attached?.pane.getBoundingClientRect() ?? {};
  return { x: (client.x - left - x) / zoom, y: (client.y - top - y) / zoom };
}

function show(viewport: Viewport): void {
  attached?.panZoom.syncViewport(viewport);
  useCamera.setState(viewport);
}

export function panBy(pixels: Position): void {
  const camera = useCamera.getState();
  show({ ...moved(camera, pixels), zoom: camera.zoom });
}

export function centreOn(point: Position, zoom = useCamera.getState().zoom): void {
  show(centredOn(point, Math.min(mostZoom, Math.max(leastZoom, zoom)), useCamera.getState()));
}

export function zoomTo(zoom: number): void {
  centreOn(centreOf(sight()), zoom);
}

/** Centres some components, or all. It keeps a zoom at which the chosen ones fit and can be read. */
export function fit(ids?: string[]): void {
  const { scene } = useStage.getState();
  const camera = useCamera.getState();
  const boxes = ids?.flatMap((id) => itemOf(scene, id)?.box ?? []) ?? [scene.bounds];
  if (boxes.length === 0) return;
  const box = boundsOf(boxes);
  const { zoom } = fitted(box, camera);
  centreOn(centreOf(box), ids && isNear() ? Math.min(camera.zoom, zoom) : zoom);
}

export function reveal(box: Box): void {
  if (!contains(sight(), box)) centreOn(centreOf(box));
}

/** Lets the wheel and fingers move the view, and starts where the group was left. Dragging with a mouse is a `Drag`. */
export function attachCamera(pane: HTMLElement, groupId: string): () => void {
  const measure = () => useCamera.setState({ width: pane.clientWidth, height: pane.clientHeight });
  measure();
  const { scene } = useStage.getState();
  const last = recall(groupId);
  const lastSight = last && sightOf({ ...useCamera.getState(), ...last });
  const showsSomething = lastSight && scene.items.some(({ box }) => overlaps(box, lastSight));
  const viewport = showsSomething ? last : fitted(scene.bounds, useCamera.getState());

  // No mouse button pans: xyflow would keep the press from the page, and open menus would not close.
  const panZoom = attachPanZoom(pane, { viewport, leastZoom, mostZoom, onMove: useCamera.setState });
  attached = { pane, panZoom };
  show(viewport);
  const resizes = new ResizeObserver(measure);
  resizes.observe(pane);

  let unsaved: ReturnType<typeof setTimeout> | undefined;
  const save = () => {
    if (unsaved !== undefined) remember(groupId, useCamera.getState());
    clearTimeout(unsaved);
    unsaved = undefined;
  };
  addEventListener("pagehide", save);
  const stopSaving = useCamera.subscribe((now, before) => {
    if (now.x === before.x && now.y === before.y && now.zoom === before.zoom) return;
    lastMove = performance.now();
    clearTimeout(unsaved);
    unsaved = setTimeout(save, restMs);
  });
  // A flow that arrives in an empty group may be anywhere.
  const stopWatching = useStage.subscribe((now, before) => {
    if (before.scene.items.length === 0 && now.scene.items.length > 1 && !contains(sight(), now.scene.bounds)) fit();
  });
  return () => {
    save();
    removeEventListener("pagehide", save);
    stopSaving();
    stopWatching();
    resizes.disconnect();
    panZoom.destroy();
    attached = undefined;
  };
}
