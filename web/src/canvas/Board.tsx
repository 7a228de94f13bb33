// A pan moves two composited layers by whole pixels, which repaints nothing: the grid, and the world with the flow in it.
// The zoom is on an element within the world, since a composited layer that is scaled is not painted sharp.

import { type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { attachAddress } from "./address";
import { attachCamera, isNear, useCamera } from "./camera";
import { attachTiles } from "./far/tiles";
import { attachInput, type Handlers } from "./input";
import { Navigator } from "./Navigator";
import { NearView } from "./near/NearView";
import { Overlay } from "./Overlay";
import { isSmall } from "./scene";
import { useStage } from "./stage";
import classes from "./surface.module.css";
import { Tip } from "./Tip";

const gridSpacing = 32;

function followCamera(grid: HTMLElement, world: HTMLElement, flow: HTMLElement): () => void {
  let shownZoom = 0;
  const follow = () => {
    const { x, y, zoom } = useCamera.getState();
    const [left, top] = [x, y].map((at) => Math.round(at * devicePixelRatio) / devicePixelRatio) as [number, number];
    const cell = Math.round(gridSpacing * zoom);
    world.style.transform = `translate(${left}px, ${top}px)`;
    const dotted = isNear() && isSmall(useStage.getState().scene);
    grid.toggleAttribute("hidden", !dotted);
    if (dotted) grid.style.transform = `translate(${left % cell}px, ${top % cell}px)`;
    if (zoom === shownZoom) return;
    shownZoom = zoom;
    world.dataset.zoom = String(zoom);
    flow.style.transform = `scale(${zoom})`;
    grid.style.backgroundSize = `${cell}px ${cell}px`;
  };
  follow();
  return useCamera.subscribe(follow);
}

/** The surface of one group, whose drawing is in the store. */
export function Board({ groupId, gestures, ...handlers }: Handlers & { groupId: string }): ReactNode {
  const pane = useRef<HTMLDivElement>(null);
  const grid = useRef<HTMLDivElement>(null);
  const world = useRef<HTMLDivElement>(null);
  const tiles = useRef<HTMLDivElement>(null);
  const flow = useRef<HTMLDivElement>(null);
  // What to draw depends on the view, which depends on the size of the pane.
  const [aimed, setAimed] = useState(false);
  const count = useStage(({ scene }) => scene.items.length);
  const onOpen = useEffectEvent(handlers.onOpen);
  const onMenu = useEffectEvent(handlers.onMenu);

  useLayoutEffect(() => {
    if (!pane.current || !grid.current || !world.current || !tiles.current || !flow.current) return;
    const stops = [
      attachCamera(pane.current, groupId),
      followCamera(grid.current, world.current, flow.current),
      attachInput(pane.current, { onOpen, onMenu, gestures }),
      attachTiles(tiles.current),
      attachAddress(),
    ];
    setAimed(true);
    return () => {
      for (const stop of stops) stop();
    };
  }, [groupId, gestures]);

  return (
    <div className={classes.surface} data-drawn={aimed ? count : undefined}>
      <div ref={pane} className={classes.pane} role="application" aria-label="Canvas" tabIndex={-1}>
        <div ref={grid} className={classes.grid} />
        <div ref={world} className={classes.world}>
          <div ref={tiles} className={classes.tiles} />
          <div ref={flow} className={classes.flow}>
            {aimed && <NearView />}
            <Overlay />
          </div>
        </div>
      </div>
      {aimed && <Navigator />}
      <Tip />
    </div>
  );
}
