// Edits of a connection's bends. The tag stays on its bend while others come and go.

import type { Placement, Position } from "../api/schema";
import { distance } from "./geometry";
import type { Route } from "./routes";

type Bent = Pick<Route, "bends" | "labelIndex"> & { id: string };

export function withBend({ id, bends, labelIndex }: Bent, index: number, bend: Position): Placement {
  const pushed = bends.length > 0 && index <= labelIndex;
  return { id, bends: bends.toSpliced(index, 0, bend), labelIndex: labelIndex + (pushed ? 1 : 0) };
}

export function withoutBend({ id, bends, labelIndex }: Bent, index: number): Placement {
  return { id, bends: bends.toSpliced(index, 1), labelIndex: Math.max(0, labelIndex - (index <= labelIndex ? 1 : 0)) };
}

export function withBendAt({ id, bends, labelIndex }: Bent, index: number, bend: Position): Placement {
  return { id, bends: bends.toSpliced(index, 1, bend), labelIndex };
}

export function withTagNear({ id, bends }: Bent, point: Position): Placement {
  const distances = bends.map((bend) => distance(bend, point));
  return { id, bends, labelIndex: distances.indexOf(Math.min(...distances)) };
}
