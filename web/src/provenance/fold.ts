import type { Step } from "./lineage";

/** What is drawn as one box: a step, the same step of many FlowFiles, or the middle of a long run of events. */
export interface Box {
  id: string;
  kind: "step" | "siblings" | "run";
  /** Oldest first. */
  steps: [Step, ...Step[]];
  /** The boxes that lead to it, each with the moment at which it first does. */
  from: Map<Box, number>;
}

const mostSiblings = 4;
const longestRun = 30;
const runEnds = 8;

function link(boxes: Box[]): Box[] {
  const boxOf = new Map(boxes.flatMap((box) => box.steps.map((step) => [step, box] as const)));
  for (const box of boxes) {
    box.from = new Map();
    for (const { from, moment } of box.steps) {
      for (const step of from) {
        const source = boxOf.get(step);
        if (source && source !== box && !box.from.has(source)) box.from.set(source, moment);
      }
    }
  }
  return boxes;
}

function boxOf(kind: Box["kind"], steps: Box["steps"]): Box {
  return { id: kind === "step" ? steps[0].id : `${kind} ${steps[0].id}`, kind, steps, from: new Map() };
}

/** Steps of one depth cannot lead to each other, so folding them makes no loop. FlowFiles that fare differently stand out. */
function foldSiblings(steps: Step[], kept: ReadonlySet<string>): Box[] {
  const alike = new Map<string, Box["steps"]>();
  for (const step of steps) {
    const key = kept.has(step.id) ? step.id : `${step.depth} ${step.type} ${step.componentId}`;
    if (!alike.get(key)?.push(step)) alike.set(key, [step]);
  }
  return [...alike.values()].flatMap((group) =>
    group.length > mostSiblings ? boxOf("siblings", group) : group.map((step) => boxOf("step", [step])),
  );
}

/** A FlowFile that went round a loop has thousands of events in a row. */
function foldRuns(boxes: Box[], selected: string | undefined): Box[] {
  const exits = new Map<Box, number>();
  for (const source of boxes.flatMap(({ from }) => [...from.keys()])) exits.set(source, (exits.get(source) ?? 0) + 1);
  const runs = new Map<Box, Box[]>();
  for (const box of boxes) {
    const [source] = box.from.keys();
    const goesOn = source && box.from.size === 1 && exits.get(source) === 1 && box.id !== selected;
    const run = (goesOn && runs.get(source)) || [];
    run.push(box);
    runs.set(box, run);
  }
  return [...new Set(runs.values())].flatMap((run) => {
    if (run.length <= longestRun) return run;
    const middle = run.slice(runEnds, -runEnds).flatMap(({ steps }) => steps);
    middle.sort((a, b) => a.moment - b.moment);
    return [...run.slice(0, runEnds), boxOf("run", middle as Box["steps"]), ...run.slice(-runEnds)];
  });
}

/** The boxes of a lineage, from the top down. The `kept` steps are not folded with siblings, nor the `selected` one at all. */
export function fold(steps: Step[], kept: ReadonlySet<string>, selected?: string): Box[] {
  const byDepth = (a: Box, b: Box) => a.steps[0].depth - b.steps[0].depth;
  const boxes = link(foldSiblings(steps, selected ? new Set(kept).add(selected) : kept).sort(byDepth));
  return link(foldRuns(boxes, selected).sort(byDepth));
}
