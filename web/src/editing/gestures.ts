// What dragging on the canvas does to the flow. Each is one edit, and resolves once the
// drawing shows its outcome. A failure has by then been shown to the user. UNBUILT

import type { Dimensions, Position } from "../api/schema";

export interface Placement {
  id: string;
  position?: Position;
  size?: Dimensions;
  bends?: Position[];
  labelIndex?: number;
}

/** Moves, resizes or bends. It also saves the places of shapes that had none, so they stay put. */
export async function arrange(_placements: Placement[]): Promise<void> {}

/** Connects two shapes, or one to itself. */
export async function connect(_from: string, _to: string): Promise<void> {}

/** Leads a connection, with its queue, to another shape. */
export async function retarget(_linkId: string, _to: string): Promise<void> {}

/** Moves shapes into a group beside them. */
export async function moveInto(_ids: string[], _groupId: string): Promise<void> {}

/** Puts an unconnected processor into a connection, whose queue then feeds it. */
export async function insert(_linkId: string, _processorId: string, _position: Position): Promise<void> {}
