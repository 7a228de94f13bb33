import { Graph, layout, type Point } from "@dagrejs/dagre";
import type { Box } from "./fold";

export interface Placed {
  box: Box;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Placed[];
  lines: { id: string; path: string; moment: number; ends: [Box, Box] }[];
}

/** The page stands still while boxes are laid out, so their number is bounded. */
export const mostBoxes = 400;

const height = 30;
const margin = 16;

/** SVG cannot wrap or cut text, so room is reckoned by the usual width of a letter. */
export const room = { letter: 6.9, iconAndGaps: 50, count: 56 };

/** Events are all as wide as the longest of their labels needs, within bounds. */
function widthsOf(boxes: Box[]): (box: Box) => number {
  const letters = Math.max(...boxes.map(({ steps: [step] }) => step.type.length + step.componentName.length));
  const event = Math.min(340, Math.max(200, Math.ceil(room.iconAndGaps + letters * room.letter) + 1));
  return ({ kind, steps }) => (kind === "run" || steps[0].type === "FLOWFILE" ? 170 : event + (kind === "step" ? 0 : room.count));
}

/** Leaves and meets each point upright. */
function curve(points: Point[]): string {
  return points
    .map(({ x, y }, at) => {
      const last = points[at - 1];
      return last ? `C${last.x},${(last.y + y) / 2} ${x},${(last.y + y) / 2} ${x},${y}` : `M${x},${y}`;
    })
    .join(" ");
}

/** Places the first `mostBoxes` boxes, with time running down. */
export function layOut(all: Box[]): Layout {
  const boxes = all.slice(0, mostBoxes);
  const widthOf = widthsOf(boxes);
  const graph = new Graph().setGraph({ ranksep: 26, nodesep: 18, marginx: margin, marginy: margin });
  for (const box of boxes) graph.setNode(box.id, { width: widthOf(box), height });
  const links = boxes.flatMap((to) => [...to.from].map(([from, moment]) => ({ from, to, moment })));
  for (const { from, to } of links) graph.setEdge(from.id, to.id, {});
  layout(graph);
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    boxes: boxes.map((box) => {
      const { x, y, width } = graph.node(box.id);
      return { box, x: x - width / 2, y: y - height / 2, width, height };
    }),
    lines: links.map(({ from, to, moment }) => {
      const [top, bottom] = [graph.node(from.id), graph.node(to.id)];
      // Of dagre's points, every second one is beside a row of boxes, where the line has room to run straight.
      const passes: Point[] = graph
        .edge(from.id, to.id)
        .points.slice(1, -1)
        .filter((_: Point, at: number) => at % 2 === 1);
      const points = [
        { x: top.x, y: top.y + height / 2 },
        ...passes.flatMap(({ x, y }) => [
          { x, y: y - height / 2 },
          { x, y: y + height / 2 },
        ]),
        { x: bottom.x, y: bottom.y - height / 2 },
      ];
      return { id: `${from.id}>${to.id}`, path: curve(points), moment, ends: [from, to] };
    }),
  };
}
