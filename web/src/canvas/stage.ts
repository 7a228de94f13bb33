// What the surface shows beyond the saved flow: the gesture under way, and edits that await the server.

import { create } from "zustand";
import type { Placement, Position } from "../api/schema";
import type { Box } from "./geometry";
import { buildScene, emptyScene, type Scene } from "./scene";
import { useCanvas } from "./store";

/** What a drag shows. */
export interface Sketch {
  placements?: Placement[];
  marquee?: Box;
  /** A connection that is being drawn or rerouted. */
  line?: Position[];
  /** The shape that a drop would connect to, or move into. */
  target?: string;
  /** What a drop would do, or why it would do nothing. */
  hint?: { text: string; at: Position };
}

interface Stage {
  scene: Scene;
  /** It is there for as long as something is dragged. */
  sketch?: Sketch;
  /** Whether a connection is being drawn, so that what cannot take it fades. */
  connecting: boolean;
  hover?: string;
  /** Whether the pointer is on the hovered shape's handle. */
  onHandle: boolean;
  /** The component whose card is on show. */
  tip?: string;
}

export const useStage = create<Stage>(() => ({ scene: emptyScene, connecting: false, onHandle: false }));

const awaited = new Set<Placement[]>();

function restage(): void {
  const { shapes, links } = useCanvas.getState();
  const { scene, sketch } = useStage.getState();
  useStage.setState({ scene: buildScene(shapes, links, [...awaited, sketch?.placements ?? []].flat(), scene) });
}

useCanvas.subscribe((now, before) => {
  if (now.shapes !== before.shapes || now.links !== before.links) restage();
});

export function setSketch(sketch: Sketch | undefined): void {
  const moves = sketch?.placements ?? useStage.getState().sketch?.placements;
  useStage.setState({ sketch, connecting: sketch?.line !== undefined });
  if (moves) restage();
}

/** Shows some placements until an edit has ended. The drawing then has them, or they were refused. */
export async function showUntil(edit: Promise<void>, placements: Placement[]): Promise<void> {
  awaited.add(placements);
  restage();
  try {
    await edit;
  } finally {
    awaited.delete(placements);
    restage();
  }
}
