// Turns the mouse and the keyboard on the pane into selections and gestures.

import type { Position } from "../api/schema";
import { noPanClass } from "../ui/panZoom";
import { withBend, withoutBend } from "./bends";
import { fit, isNear, reveal, sight, toFlow, useCamera } from "./camera";
import { dragOf, type Gestures, insertionReach, place, selecting } from "./drags";
import { centreOf } from "./geometry";
import { type Hit, hitAt, linkAt } from "./hits";
import { snapped } from "./moves";
import { followPress, pointOf } from "./press";
import { isLabel, itemOf } from "./scene";
import { useStage } from "./stage";
import { select, useCanvas } from "./store";
import { askForTip, hideTip } from "./tips";

export interface Handlers {
  /** A double click, on what is then selected. */
  onOpen: (id: string) => void;
  /** A right click, after the selection has been set to what was clicked. The point is the window's. */
  onMenu: (at: Position) => void;
  gestures: Gestures;
}

function hitOf(event: MouseEvent): Hit | undefined {
  return hitAt(useStage.getState().scene, useCanvas.getState().selection, toFlow(pointOf(event)), useCamera.getState().zoom);
}

function componentOf({ target }: Event): HTMLElement | undefined {
  return (target instanceof Element && target.closest<HTMLElement>("[data-component]")) || undefined;
}

function toggle(id: string): void {
  const selection = new Set(useCanvas.getState().selection);
  if (!selection.delete(id)) selection.add(id);
  select(selection);
}

/** Keeps a selection that has the component, since what follows is meant for all of it. */
function include(id: string | undefined): void {
  const { selection } = useCanvas.getState();
  if (id === undefined ? selection.size > 0 : !selection.has(id)) select(id === undefined ? [] : [id]);
}

function setHover(hover: string | undefined, onHandle = false): void {
  const stage = useStage.getState();
  if (stage.hover !== hover || stage.onHandle !== onHandle) useStage.setState({ hover, onHandle });
}

function onDoubleClick(event: MouseEvent, { onOpen, gestures }: Handlers): void {
  const hit = hitOf(event);
  if (!hit || event.shiftKey || event.ctrlKey || event.metaKey) return;
  select([hit.item.id]);
  if (hit.part === "bend") {
    // A loop needs two bends to be seen.
    if (hit.item.from !== hit.item.to || hit.item.bends.length > 2) place(gestures, [withoutBend(hit.item, hit.index)]);
  } else if (hit.part === "line" && !hit.item.link.readOnly) {
    place(gestures, [withBend(hit.item, hit.index, snapped(toFlow(pointOf(event))))]);
  } else {
    onOpen(hit.item.id);
  }
}

function onContextMenu(event: MouseEvent, { onMenu }: Handlers): void {
  event.preventDefault();
  hideTip();
  const byKeyboard = event.button !== 2 && !event.ctrlKey;
  const focused = byKeyboard ? componentOf(event) : undefined;
  if (focused || !byKeyboard) include(focused?.dataset.component ?? hitOf(event)?.item.id);
  onMenu(focused ? centreOf(focused.getBoundingClientRect()) : pointOf(event));
}

function onKeyDown(event: KeyboardEvent, { onOpen }: Handlers): void {
  hideTip();
  const id = componentOf(event)?.dataset.component;
  if (!id || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " ") {
    if (event.shiftKey) toggle(id);
    else select([id]);
    event.preventDefault();
  } else if (event.key === "Enter" && componentOf(event)?.matches(":focus-visible") && !useCanvas.getState().selection.has(id)) {
    select([id]);
    onOpen(id);
    event.preventDefault();
  }
}

/** Listens on the pane, and lends commands its view. */
export function attachInput(pane: HTMLElement, handlers: Handlers): () => void {
  const listening = new AbortController();
  const on = <K extends keyof HTMLElementEventMap>(type: K, listener: (event: HTMLElementEventMap[K]) => void) =>
    pane.addEventListener(type, listener, { signal: listening.signal });
  let pointer: Position | undefined;
  let giveUp: (() => void) | undefined;
  let tabbing = false;

  on("pointerdown", (event) => {
    if (event.button > 1 || giveUp) return;
    hideTip();
    const start = toFlow(pointOf(event));
    const hit = event.button === 0 ? hitOf(event) : undefined;
    const adds = event.shiftKey || event.ctrlKey || event.metaKey;
    if (hit && !adds && hit.part !== "line") include(hit.item.id);
    const drag = event.shiftKey ? selecting(start) : hit && dragOf(hit, start);
    pane.classList.toggle(noPanClass, drag !== undefined);
    const onClick = () => {
      if (event.button !== 0) return;
      if (!adds) select(hit ? [hit.item.id] : []);
      else if (hit) toggle(hit.item.id);
    };
    const onEnd = () => {
      giveUp = undefined;
      pane.style.cursor = "";
    };
    giveUp = followPress({ pane, event, drag, gestures: handlers.gestures, onClick, onEnd });
  });
  on("pointermove", (event) => {
    pointer = pointOf(event);
    if (giveUp) return;
    const hit = event.buttons === 0 ? hitOf(event) : undefined;
    setHover(hit?.item.id, hit?.part === "connector");
    pane.style.cursor = hit ? "pointer" : "";
    // Close up, only a mark or a cut text calls for the card. From afar it stands in for all that cannot be read.
    const asks = isNear() ? (event.target as Element).closest("[data-tip]") : hit && hit.part !== "line" && !isLabel(hit.item);
    askForTip(asks ? hit?.item.id : undefined);
  });
  on("pointerleave", () => {
    pointer = undefined;
    setHover(undefined);
    askForTip(undefined);
  });
  on("wheel", hideTip);
  on("dblclick", (event) => onDoubleClick(event, handlers));
  on("contextmenu", (event) => onContextMenu(event, handlers));
  on("keydown", (event) => onKeyDown(event, handlers));
  // Focus that comes back from a dialog or a menu must not move the view.
  addEventListener("keydown", (event) => (tabbing = event.key === "Tab"), { signal: listening.signal, capture: true });
  addEventListener("pointerdown", () => (tabbing = false), { signal: listening.signal, capture: true });
  on("focusin", (event) => {
    const item = tabbing ? itemOf(useStage.getState().scene, componentOf(event)?.dataset.component) : undefined;
    if (item) reveal(item.box);
    if (item && !isLabel(item)) askForTip(item.id);
  });
  on("focusout", () => askForTip(undefined));

  useCanvas.setState({
    view: {
      toFlow,
      fit,
      centre: () => centreOf(sight()),
      pointer: () => pointer && toFlow(pointer),
      linkAt: (point) => linkAt(useStage.getState().scene, point, useCamera.getState().zoom, insertionReach)?.item.id,
    },
  });
  return () => {
    listening.abort();
    giveUp?.();
    hideTip();
    setHover(undefined);
    useCanvas.setState({ view: undefined });
  };
}
