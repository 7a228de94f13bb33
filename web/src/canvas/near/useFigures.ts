import { useCallback, useSyncExternalStore } from "react";
import type { LiveStatus } from "../../api/schema";
import { liveStatuses, onStatus } from "../../live/store";
import { isMoving } from "../camera";

/** How many components a frame redraws while the view moves. Fewer would not help: each repaint has a high fixed cost. */
const perMovingFrame = 48;

const due = new Set<() => void>();

function redrawSome(): void {
  for (const redraw of [...due].slice(0, isMoving() ? perMovingFrame : undefined)) {
    due.delete(redraw);
    redraw();
  }
  if (due.size > 0) requestAnimationFrame(redrawSome);
}

/** Is `useStatus`, spread over several frames during a pan. */
export function useFigures(id: string): LiveStatus | undefined {
  const subscribe = useCallback(
    (redraw: () => void) =>
      onStatus(id, () => {
        if (due.size === 0) requestAnimationFrame(redrawSome);
        due.add(redraw);
      }),
    [id],
  );
  return useSyncExternalStore(subscribe, () => liveStatuses.get(id));
}
