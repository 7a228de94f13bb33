import type { FocusEvent, ReactNode, Ref } from "react";
import { formatCount, formatTime, plural } from "../ui/format";
import { EventIcon } from "./EventType";
import type { Box } from "./fold";
import { type Layout, type Placed, room } from "./layout";
import classes from "./provenance.module.css";

export interface DrawingProps {
  layout: Layout;
  /** What happened after this is left out. */
  moment: number;
  /** The ids of the steps whose way is marked. */
  marked: ReadonlySet<string>;
  selected: string | undefined;
  onSelect: (box: Box) => void;
  ref: Ref<SVGSVGElement>;
}

type Props = DrawingProps & { onFocus: (placed: Placed, event: FocusEvent) => void };

/** The lineage as one SVG, so that the image that is saved is the one on show. */
export function Drawing({ layout, ref, ...props }: Props): ReactNode {
  const { moment, marked } = props;
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset
    <svg
      ref={ref}
      className={classes.drawing}
      width={layout.width}
      height={layout.height}
      role="group"
      aria-label="Lineage graph"
    >
      {layout.lines
        .filter((line) => line.moment <= moment)
        .map(({ id, path, ends }) => (
          <path key={id} d={path} className={classes.line} data-marked={ends.every((box) => marked.has(box.id)) || undefined} />
        ))}
      {layout.boxes
        .filter(({ box }) => box.steps[0].moment <= moment)
        .map((placed) => (
          <Shape key={placed.box.id} placed={placed} {...props} />
        ))}
    </svg>
  );
}

function wordsOf({ kind, steps }: Box, moment: number): { name: string; note: string; count: string } {
  const [{ type, uuid, componentName }] = steps;
  const count = steps.findLastIndex((step) => step.moment <= moment) + 1;
  if (kind === "run") return { name: plural(count, "more step"), note: "", count: "" };
  if (type !== "FLOWFILE") return { name: type, note: componentName, count: kind === "step" ? "" : `×${formatCount(count)}` };
  if (kind === "siblings") return { name: plural(count, "FlowFile"), note: "", count: "" };
  return { name: "FlowFile", note: uuid.slice(0, 8), count: "" };
}

function fit(text: string, pixels: number): string {
  const letters = [...text];
  const most = Math.floor(pixels / room.letter);
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

function Shape({
  placed,
  moment,
  marked,
  selected,
  onSelect,
  onFocus,
}: Omit<Props, "layout" | "ref"> & { placed: Placed }): ReactNode {
  const { box, x, y, width, height } = placed;
  const [{ type, millis }] = box.steps;
  const { name, note, count } = wordsOf(box, moment);
  const label = [name, note, count].filter(Boolean).join(" ");
  const frame = { width, height, rx: type === "FLOWFILE" && box.kind !== "run" ? height / 2 : 6 };
  const baseline = height / 2 + 4;
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button
    <g
      className={classes.box}
      transform={`translate(${x} ${y})`}
      role="button"
      tabIndex={0}
      aria-label={label}
      aria-pressed={box.id === selected}
      data-marked={marked.has(box.id) || undefined}
      onClick={() => onSelect(box)}
      onFocus={(event) => onFocus(placed, event)}
      onKeyDown={({ key }) => (key === "Enter" || key === " ") && onSelect(box)}
    >
      <title>{`${label}\n${formatTime(millis, true)}`}</title>
      {box.kind !== "step" && <rect {...frame} x={4} y={4} />}
      <rect {...frame} />
      {box.kind !== "run" && <EventIcon type={type} x={10} y={height / 2 - 8} />}
      <text x={32} y={baseline}>
        <tspan className={classes.boxName}>{name}</tspan>
        <tspan dx={8}>{fit(note, width - room.iconAndGaps - name.length * room.letter - (count ? room.count : 0))}</tspan>
      </text>
      {count && (
        <text x={width - 10} y={baseline} textAnchor="end" className={classes.boxName}>
          {count}
        </text>
      )}
    </g>
  );
}
