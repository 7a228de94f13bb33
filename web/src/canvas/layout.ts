import type { Dimensions, Link, Placement, Position, Shape } from "../api/schema";
import { type Box, boundsOf, boxAround, centreOf, distance, distanceToSegment, edgePoint, midpoint, moved } from "./geometry";
import { groupBy } from "./groupBy";
import { type Piece, piecesOf } from "./pieces";
import { routeOf } from "./routes";
import { sizeOf, tagSizeOf } from "./sizes";

type Dagre = typeof import("@dagrejs/dagre");

/** A piece that is laid out, with its corner at the origin. */
type Block = Dimensions & { placements: Placement[] };

const gapBetweenBlocks = 96;

/**
 * Lays shapes out from top to bottom, and gives the connections among them new bends.
 * The result starts at the top left corner of those that have a position, and does not depend on their order.
 */
export async function layOut(shapes: Iterable<Shape>, links: Iterable<Link>): Promise<Placement[]> {
  const dagre = await import("@dagrejs/dagre");
  const all = [...shapes].sort(byName);
  const ids = new Set(all.map(({ id }) => id));
  const among = [...links].filter((link) => ids.has(link.source.shapeId) && ids.has(link.destination.shapeId)).sort(byName);
  const loops = groupBy(among.filter(isLoop), (link) => link.source.shapeId);
  const pieces = piecesOf({ shapes: all, links: among.filter((link) => !isLoop(link)) });
  const blocks = pieces.map((piece) => layOutPiece(dagre, piece, loops));

  const placements = new Map<string, Placement>(among.map(({ id }) => [id, { id, bends: [], labelIndex: 0 }]));
  const origin = boundsOf(all.flatMap(({ position }) => position ?? []));
  for (const placement of pack(blocks, origin)) placements.set(placement.id, placement);
  return [...placements.values()];
}

export function shifted(placement: Placement, by: Position): Placement {
  const shift = (point: Position) => moved({ x: Math.round(point.x), y: Math.round(point.y) }, by);
  if (placement.position) return { ...placement, position: shift(placement.position) };
  return { ...placement, bends: placement.bends?.map(shift) };
}

function isLoop(link: Link): boolean {
  return link.source.shapeId === link.destination.shapeId;
}

function byName(a: Shape | Link, b: Shape | Link): number {
  const [first, second] = [`${a.name ?? ""} ${a.id}`, `${b.name ?? ""} ${b.id}`];
  return first < second ? -1 : 1;
}

function layOutPiece(dagre: Dagre, { shapes, links }: Piece, loops: Map<string, Link[]>): Block {
  const graph = new dagre.Graph({ multigraph: true }).setGraph({ nodesep: 56, edgesep: 24, ranksep: 64 });
  for (const shape of shapes) {
    const room = withLoops(boxAround({ x: 0, y: 0 }, sizeOf(shape)), loops.get(shape.id));
    // The same room on both sides keeps the shape in line with its neighbours.
    graph.setNode(shape.id, { width: 2 * (room.x + room.width), height: -2 * room.y, x: 0, y: 0 });
  }
  for (const link of links) {
    graph.setEdge(link.source.shapeId, link.destination.shapeId, { ...tagSizeOf(link), labelpos: "c" }, link.id);
  }
  if (links.length > 0) dagre.layout(graph);

  const boxes = new Map(shapes.map((shape) => [shape.id, boxAround(graph.node(shape.id), sizeOf(shape))]));
  const placements: Placement[] = [...boxes].map(([id, { x, y }]) => ({ id, position: { x, y } }));
  const taken = [...boxes].map(([id, box]) => withLoops(box, loops.get(id)));
  for (const link of links) {
    const [from, to] = [boxes.get(link.source.shapeId), boxes.get(link.destination.shapeId)];
    if (!from || !to) continue;
    const edge = graph.edge(link.source.shapeId, link.destination.shapeId, link.id);
    const tag: Position = { x: edge.x, y: edge.y };
    const bends = corners([centreOf(from), ...edge.points.slice(1, -1), centreOf(to)], tag);
    const middle = midpoint(edgePoint(from, centreOf(to)), edgePoint(to, centreOf(from)));
    taken.push(boundsOf([boxAround(tag, tagSizeOf(link)), ...bends]));
    if (bends.length === 1 && distance(tag, middle) < 8) continue;
    placements.push({
      id: link.id,
      bends,
      labelIndex: Math.max(
        0,
        bends.findIndex((bend) => distance(bend, tag) < 1),
      ),
    });
  }
  const { x, y, width, height } = boundsOf(taken);
  const toOrigin = { x: -Math.round(x), y: -Math.round(y) };
  return { width, height, placements: placements.map((placement) => shifted(placement, toOrigin)) };
}

/** What a shape takes up, with the connections that lead from it to itself. */
function withLoops(box: Box, loops: Link[] = []): Box {
  return boundsOf([
    box,
    ...loops.map((loop, index) => routeOf({ ...loop, bends: [], labelIndex: 0 }, box, box, { index, count: loops.length }).box),
  ]);
}

/** The inner points of a line at which it turns or carries its tag. */
function corners(line: Position[], tag: Position): Position[] {
  return line.filter((point, index) => {
    const [before, after] = [line[index - 1], line[index + 1]];
    return before && after && (distance(point, tag) < 1 || distanceToSegment(point, before, after) > 1);
  });
}

/** Sets blocks in rows, so that the whole is about the shape of a screen. */
function pack(blocks: Block[], origin: Position): Placement[] {
  const area = blocks.reduce((sum, { width, height }) => sum + (width + gapBetweenBlocks) * (height + gapBetweenBlocks), 0);
  const rowWidth = Math.sqrt(area * 2);
  let [x, y, rowHeight] = [0, 0, 0];
  return blocks.flatMap(({ width, height, placements }) => {
    if (x > 0 && x + width / 2 > rowWidth) [x, y, rowHeight] = [0, y + rowHeight + gapBetweenBlocks, 0];
    const corner = moved(origin, { x, y });
    x += Math.ceil(width) + gapBetweenBlocks;
    rowHeight = Math.max(rowHeight, Math.ceil(height));
    return placements.map((placement) => shifted(placement, corner));
  });
}
