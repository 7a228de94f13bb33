// The far view is painted on square canvases that pan with the flow, so a pan paints only those that come into sight.
// A tile remembers what it shows. After a change it is looked at again, and painted only if that differs.

import { useLive } from "../../live/store";
import { isNear, useCamera } from "../camera";
import { type Box, grown, overlaps } from "../geometry";
import { useStage } from "../stage";
import { useCanvas } from "../store";
import { type Glance, glanceAt } from "./glance";
import { overdraw, paint, type Seen } from "./paint";
import { onRestyle, Pen } from "./pen";

const side = 384;
/** A group with more components than this is stretched during a zoom, and painted when that rests. */
const mostPaintedAtOnce = 600;
const zoomRestMs = 120;

interface Tile {
  /** In pixels from the flow's origin. */
  box: Box;
  /** A tile with nothing on it has none. */
  canvas?: HTMLCanvasElement;
  /** It is undefined until the tile is painted at this zoom, with this pen. */
  seen?: Seen[];
  /** The count of ticks when it was last looked at, or -1 if it cannot wait its turn. */
  checked: number;
}

function alike(a: Seen[], b: Seen[]): boolean {
  const same = (x: Glance, y?: Glance) =>
    x.tone === y?.tone &&
    x.alarm === y?.alarm &&
    x.bulletin === y?.bulletin &&
    x.note === y?.note &&
    x.chosen === y?.chosen &&
    x.faded === y?.faded;
  return a.length === b.length && a.every(({ item, glance }, i) => item === b[i]?.item && same(glance, b[i]?.glance));
}

/** Keeps the far view painted in an element that pans with the flow. */
export function attachTiles(layer: HTMLElement): () => void {
  const tiles = new Map<string, Tile>();
  let pen = new Pen(layer);
  /** The zoom that the tiles are painted at. */
  let zoom = 0;
  let zoomedAt = 0;
  let frame = 0;

  /** It says whether it had to paint. */
  const refresh = (tile: Tile): boolean => {
    const { x, y, width, height } = grown(tile.box, overdraw);
    const region = { x: x / zoom, y: y / zoom, width: width / zoom, height: height / zoom };
    const items = useStage.getState().scene.items.filter(({ extent }) => overlaps(extent, region));
    const seen = items.map((item) => ({ item, glance: glanceAt(item, zoom) }));
    tile.checked = useLive.getState().tick;
    if (tile.seen && alike(seen, tile.seen)) return false;
    tile.seen = seen;
    if (seen.length === 0) {
      tile.canvas?.remove();
      tile.canvas = undefined;
      return false;
    }
    if (!tile.canvas) {
      tile.canvas = layer.appendChild(document.createElement("canvas"));
      Object.assign(tile.canvas.style, {
        left: `${tile.box.x}px`,
        top: `${tile.box.y}px`,
        width: `${side}px`,
        height: `${side}px`,
      });
    }
    pen.begin(tile.canvas, tile.box, "var(--backdrop)");
    paint(pen, seen, zoom);
    return true;
  };

  const keepOnly = (region?: Box) => {
    for (const [key, tile] of tiles) {
      if (region && overlaps(tile.box, region)) continue;
      tile.canvas?.remove();
      tiles.delete(key);
    }
  };

  const tilesIn = ({ x, y, width, height }: Box): Tile[] => {
    const found: Tile[] = [];
    for (let row = Math.floor(y / side); row * side < y + height; row++) {
      for (let column = Math.floor(x / side); column * side < x + width; column++) {
        const key = `${column} ${row}`;
        const tile = tiles.get(key) ?? { box: { x: column * side, y: row * side, width: side, height: side }, checked: -1 };
        tiles.set(key, tile);
        found.push(tile);
      }
    }
    return found;
  };

  const update = () => {
    cancelAnimationFrame(frame);
    frame = 0;
    const camera = useCamera.getState();
    if (isNear()) return keepOnly(undefined);
    if (camera.zoom !== zoom) {
      const heavy = tiles.size > 0 && useStage.getState().scene.items.length > mostPaintedAtOnce;
      if (heavy && performance.now() - zoomedAt < zoomRestMs) {
        layer.style.transform = `scale(${camera.zoom / zoom})`;
        return schedule();
      }
      zoom = camera.zoom;
      for (const tile of tiles.values()) tile.seen = undefined;
    }
    layer.style.transform = "";
    const view = { x: -camera.x, y: -camera.y, width: camera.width, height: camera.height };
    keepOnly(grown(view, side));
    const urgent = tilesIn(view).filter(({ seen, checked }) => !seen || checked < 0);
    if (urgent.filter(refresh).length > 0) return schedule();
    // New figures, and the tiles just out of sight, get one tile a frame.
    const { tick } = useLive.getState();
    const waiting = [
      ...tilesIn(view).filter(({ checked }) => checked !== tick),
      ...tilesIn(grown(view, side / 2)).filter(({ seen }) => !seen),
    ];
    const [next] = waiting.sort((a, b) => a.checked - b.checked);
    if (!next) return;
    refresh(next);
    schedule();
  };
  const schedule = () => {
    frame ||= requestAnimationFrame(update);
  };
  const recheck = () => {
    for (const tile of tiles.values()) tile.checked = -1;
    schedule();
  };

  const stops = [
    useCamera.subscribe((now, before) => {
      if (now.zoom !== before.zoom) zoomedAt = performance.now();
      schedule();
    }),
    useLive.subscribe(schedule),
    useCanvas.subscribe((now, before) => {
      if (now.selection !== before.selection || now.insertion !== before.insertion) recheck();
    }),
    useStage.subscribe((now, before) => {
      if (now.scene !== before.scene || now.connecting !== before.connecting || now.sketch?.target !== before.sketch?.target)
        recheck();
    }),
    onRestyle(() => {
      pen = new Pen(layer);
      for (const tile of tiles.values()) tile.seen = undefined;
      schedule();
    }),
  ];
  update();
  return () => {
    for (const stop of stops) stop();
    cancelAnimationFrame(frame);
    keepOnly(undefined);
  };
}
