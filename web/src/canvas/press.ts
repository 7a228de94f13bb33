// Follows one press of a pointer to its end, as a click, a pan or a drag.

import type { Position } from "../api/schema";
import { panBy, toFlow } from "./camera";
import type { Drag, Gestures, Step } from "./drags";
import { distance, offset } from "./geometry";
import { setSketch } from "./stage";
import { useCanvas } from "./store";

/** How many pixels a press goes before it is a drag. */
const threshold = 4;
/** A drag that goes past the pane's edge pans, by at most this many pixels a frame. */
const edgeSpeed = 16;

export function pointOf({ clientX, clientY }: MouseEvent): Position {
  return { x: clientX, y: clientY };
}

interface Press {
  pane: HTMLElement;
  event: PointerEvent;
  /** Without one, moving pans. */
  drag?: Drag;
  gestures: Gestures;
  onClick: () => void;
  onEnd: () => void;
}

/** It returns a function that gives the press up. */
export function followPress({ pane, event: down, drag, gestures, onClick, onEnd }: Press): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let last = down;
  let started = false;
  let frame = 0;

  const sketch = (): Step | undefined => {
    const step = drag?.(toFlow(pointOf(last)), last.shiftKey || last.altKey);
    setSketch(step);
    if (useCanvas.getState().insertion !== step?.insertion) useCanvas.setState({ insertion: step?.insertion });
    return step;
  };
  const panAtEdge = () => {
    const { left, right, top, bottom } = pane.getBoundingClientRect();
    const past = (at: number, low: number, high: number) =>
      Math.min(edgeSpeed, Math.max(0, low + 4 - at)) - Math.min(edgeSpeed, Math.max(0, at - high + 4));
    const by = { x: past(last.clientX, left, right), y: past(last.clientY, top, bottom) };
    if (by.x !== 0 || by.y !== 0) {
      panBy(by);
      sketch();
    }
    frame = requestAnimationFrame(panAtEdge);
  };
  const end = () => {
    if (listening.signal.aborted) return;
    listening.abort();
    cancelAnimationFrame(frame);
    if (started && drag) {
      setSketch(undefined);
      useCanvas.setState({ insertion: undefined });
    }
    onEnd();
  };

  const onMove = (event: PointerEvent) => {
    if (event.pointerId !== down.pointerId) return;
    if (!started) {
      if (distance(pointOf(down), pointOf(event)) < threshold) return;
      started = true;
      // The pane's cursor then holds, and what passes under the pointer is not hovered.
      pane.setPointerCapture(event.pointerId);
      if (drag) frame = requestAnimationFrame(panAtEdge);
      else pane.style.cursor = "grabbing";
    }
    // Fingers pan by way of the camera, which also follows a pinch.
    if (!drag && event.pointerType !== "touch") panBy(offset(pointOf(last), pointOf(event)));
    last = event;
    if (drag) sketch();
  };
  const onUp = (event: PointerEvent) => {
    if (event.pointerId !== down.pointerId) return;
    last = event;
    if (!started) onClick();
    else if (drag) sketch()?.drop?.(gestures);
    end();
  };
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    end();
  };
  addEventListener("pointermove", onMove, options);
  addEventListener("pointerup", onUp, options);
  addEventListener("pointercancel", end, options);
  addEventListener("contextmenu", end, options);
  addEventListener("keydown", onKey, options);
  return end;
}
