import type { Dimensions, Link, Shape } from "../api/schema";

// NiFi's sizes, so that its flows keep their layout.
const sizes: Record<string, Dimensions> = {
  processor: { width: 352, height: 128 },
  group: { width: 384, height: 176 },
  "remote group": { width: 384, height: 176 },
  "input port": { width: 240, height: 48 },
  "output port": { width: 240, height: 48 },
  funnel: { width: 48, height: 48 },
};
const publicPort: Dimensions = { width: 240, height: 80 };
const newLabel: Dimensions = { width: 148, height: 148 };

export const smallestLabel: Dimensions = { width: 64, height: 24 };

export function sizeOf({ kind, size, public: isPublic }: Pick<Shape, "kind" | "size" | "public">): Dimensions {
  if (isPublic) return publicPort;
  return sizes[kind] ?? { width: size?.width || newLabel.width, height: size?.height || newLabel.height };
}

/** What a connection is called: its name, or else its relationships. */
export function titleOf(link: Link): string {
  return link.name || (link.relationships ?? []).join(", ");
}

/** The size of the tag that a connection carries. It is never larger than NiFi's, so it covers no more. */
export function tagSizeOf(link: Link): Dimensions {
  const rows = 1 + [link.source.port, link.destination.port, titleOf(link)].filter(Boolean).length;
  return { width: 224, height: rows * 18 + 4 };
}
