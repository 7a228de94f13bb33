import type { Placement, Position } from "../api/schema";
import { moved } from "../canvas/geometry";
import { moving } from "../canvas/moves";
import { useCanvas } from "../canvas/store";
import { reportFailure } from "../ui/notify";
import { savePlacements } from "./placing";

/** Presses that come closer together than this are one edit. */
const pauseMs = 400;

/** A run of presses on one selection. */
let run: { selection: ReadonlySet<string>; push: (by: Position) => void } | undefined;

function show(placements: Placement[]): void {
  useCanvas.setState((canvas) => {
    const [shapes, links] = [new Map(canvas.shapes), new Map(canvas.links)];
    for (const { id, position, bends } of placements) {
      const [shape, link] = [shapes.get(id), links.get(id)];
      if (shape && position) shapes.set(id, { ...shape, position });
      if (link) links.set(id, { ...link, bends });
    }
    return { shapes, links };
  });
}

function beginRun(): NonNullable<typeof run> {
  const { selection, shapes, links } = useCanvas.getState();
  const selected = [...selection].flatMap((id) => shapes.get(id) ?? []);
  const shifted = (by: Position) => moving(selected, ({ position }) => moved(position, by), links.values());
  const ended = Promise.withResolvers<Placement[]>();
  let total = { x: 0, y: 0 };
  let timer: ReturnType<typeof setTimeout> | undefined;
  savePlacements(ended.promise).catch((error: unknown) => {
    show(shifted({ x: 0, y: 0 }));
    reportFailure("Moving", error);
  });
  const push = (by: Position) => {
    total = moved(total, by);
    show(shifted(total));
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (run?.push === push) run = undefined;
      ended.resolve(shifted(total));
    }, pauseMs);
  };
  return { selection, push };
}

/** Moves the selection at once, and saves that when the keys rest. */
export function nudge(by: Position): void {
  if (run?.selection !== useCanvas.getState().selection) run = beginRun();
  run.push(by);
}
