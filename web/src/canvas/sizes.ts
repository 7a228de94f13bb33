import type { Dimensions, Shape } from "../api/schema";

// NiFi's sizes, so that its flows keep their layout.
const sizes: Record<string, Dimensions> = {
  processor: { width: 352, height: 128 },
  group: { width: 384, height: 176 },
  "remote group": { width: 384, height: 176 },
  "input port": { width: 240, height: 48 },
  "output port": { width: 240, height: 48 },
  funnel: { width: 48, height: 48 },
};

export function sizeOf({ kind, size }: Pick<Shape, "kind" | "size">): Dimensions {
  return size ?? sizes[kind] ?? { width: 150, height: 150 };
}
