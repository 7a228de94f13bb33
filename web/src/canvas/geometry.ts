import type { Dimensions, Position } from "../api/schema";

export type Box = Position & Dimensions;

export function centreOf({ x, y, width, height }: Box): Position {
  return { x: x + width / 2, y: y + height / 2 };
}

export function boxAround({ x, y }: Position, { width, height }: Dimensions): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function grown({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** The smallest box around some boxes and points. */
export function boundsOf(parts: Iterable<Position & Partial<Dimensions>>): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width = 0, height = 0 } of parts) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return left > right ? { x: 0, y: 0, width: 0, height: 0 } : { x: left, y: top, width: right - left, height: bottom - top };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function contains(box: Box, { x, y, width = 0, height = 0 }: Position & Partial<Dimensions>): boolean {
  return x >= box.x && y >= box.y && x + width <= box.x + box.width && y + height <= box.y + box.height;
}

export function moved(point: Position, by: Position): Position {
  return { x: point.x + by.x, y: point.y + by.y };
}

export function offset(from: Position, to: Position): Position {
  return { x: to.x - from.x, y: to.y - from.y };
}

export function distance(a: Position, b: Position): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function midpoint(a: Position, b: Position): Position {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

/** Where the ray from a box's centre through a point crosses its edge. */
export function edgePoint(box: Box, towards: Position): Position {
  const centre = centreOf(box);
  const { x, y } = offset(centre, towards);
  const reach = Math.max(Math.abs(x) / (box.width / 2), Math.abs(y) / (box.height / 2));
  return reach > 0 ? { x: centre.x + x / reach, y: centre.y + y / reach } : centre;
}

export function distanceToSegment(point: Position, a: Position, b: Position): number {
  const { x, y } = offset(a, b);
  const along = Math.min(1, Math.max(0, ((point.x - a.x) * x + (point.y - a.y) * y) / (x * x + y * y) || 0));
  return distance(point, { x: a.x + along * x, y: a.y + along * y });
}

/** The segment of a line that is nearest to a point. Segment 0 starts at the first point. */
export function nearestSegment(line: Position[], point: Position): { index: number; distance: number } {
  let nearest = { index: 0, distance: Infinity };
  line.slice(1).forEach((end, index) => {
    const away = distanceToSegment(point, line[index] ?? end, end);
    if (away < nearest.distance) nearest = { index, distance: away };
  });
  return nearest;
}

/** The three corners of the arrowhead at the end of a line. */
export function arrowhead(line: Position[], length: number): Position[] {
  const [from, tip] = line.slice(-2);
  if (!from || !tip) return [];
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  const corner = (turn: number) => ({ x: tip.x - length * Math.cos(angle + turn), y: tip.y - length * Math.sin(angle + turn) });
  return [tip, corner(0.42), corner(-0.42)];
}
