import type uPlot from "uplot";
import { formatBrief, formatTime } from "../ui/format";
import { formatterOf, pointSeconds, type Span } from "./series";

interface Setup {
  formatter: string;
  /** Charts with the same key share a cursor. */
  syncKey: string;
  /** Where the theme's colours are read. */
  host: HTMLElement;
  onZoom: (span?: Span) => void;
  /** The index of the point under the cursor. */
  onPoint: (index?: number) => void;
}

const powers = (count: number) => Array.from({ length: count }, (_, power) => power);
const wholeSteps = powers(16).flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
// Steps near the next unit divide it, or an axis would read 500 KB, 0.977 MB, 1.46 MB.
const byteSteps = powers(6).flatMap((power) => [1, 2, 5, 10, 20, 50, 128, 256, 512].map((step) => step * 1024 ** power));
const timeSteps = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * 60);
const leastDragPixels = 6;

/** The points that have a gap or an end on both sides, and so no line. */
function lonePoints(chart: uPlot): number[] {
  const values = Array.from<number | null | undefined>(chart.data[1] ?? []);
  return values.flatMap((value, i) => (value != null && values[i - 1] == null && values[i + 1] == null ? [i] : []));
}

export function plotOptions({ formatter, syncKey, host, onZoom, onPoint }: Setup): uPlot.Options {
  const style = getComputedStyle(host);
  const colour = (name: string) => style.getPropertyValue(name).trim();
  const line = { stroke: colour("--line"), width: 1 };
  const axis = { stroke: colour("--text-dimmed"), font: `11px ${style.fontFamily}`, grid: line, ticks: { show: false } };
  const format = formatter === "COUNT" ? formatBrief : formatterOf(formatter);
  return {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [8, 20, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      sync: { key: syncKey, filters: { pub: (type) => type !== "mousedown" && type !== "mouseup" } },
      drag: { x: true, y: false, setScale: false, dist: leastDragPixels },
      // Zooming is up to the dialog, which gives all its charts one span.
      bind: {
        dblclick: () => () => {
          onZoom();
          return null;
        },
      },
    },
    scales: {
      x: { range: (_, from, to) => [from, to] },
      y: { range: (_, __, highest) => [0, highest > 0 ? highest * 1.1 : formatter === "FRACTION" ? 1e6 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 70,
        incrs: timeSteps,
        values: (_, times) => times.map((time) => formatTime(time * 1000).slice(11, 16)),
      },
      {
        ...axis,
        size: 72,
        space: 22,
        incrs: formatter === "DATA_SIZE" ? byteSteps : wholeSteps,
        values: (_, values) => values.map((value) => format(value)),
      },
    ],
    series: [
      {},
      {
        stroke: colour("--accent"),
        fill: `${colour("--accent")}1f`,
        width: 1.5,
        points: { show: false, filter: lonePoints, size: 6, fill: colour("--accent") },
      },
    ],
    hooks: {
      setCursor: [({ cursor }) => onPoint(cursor.idx ?? undefined)],
      setSelect: [
        (chart) => {
          const { left, width } = chart.select;
          if (width === 0) return;
          const [from, to] = [chart.posToVal(left, "x"), chart.posToVal(left + width, "x")];
          chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          const padding = Math.max(0, 2 * pointSeconds - (to - from)) / 2;
          onZoom([from - padding, to + padding]);
        },
      ],
    },
  };
}
