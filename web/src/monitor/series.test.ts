import { expect, test } from "vitest";
import { seriesOf, spanOf, statisticsOf } from "./series";

const points = (...pairs: [second: number, value: number][]) =>
  pairs.map(([second, n]) => ({ timestamp: second * 1000, statusMetrics: { n } }));

test("a missed minute is a gap, and a point from before the last is dropped", () => {
  expect(seriesOf(points([0, 1], [61, 2], [30, 9], [301, 3]), "n")).toEqual([
    [0, 61, 181, 301],
    [1, 2, null, 3],
  ]);
});

test("statistics are of the points in view, and gaps are not zeros", () => {
  const series = seriesOf(points([0, 100], [60, 2], [600, 4]), "n");
  expect(statisticsOf(series, [60, 600])).toEqual({ Min: 2, Mean: 3, Max: 4 });
  expect(statisticsOf(series, [100, 500])).toBeUndefined();
});

test("a span ends at the last point, and is never empty", () => {
  expect(spanOf(points([1000, 1]), 3600)).toEqual([700, 1000]);
  expect(spanOf(points([0, 1], [9000, 1]), 3600)).toEqual([5400, 9000]);
  expect(spanOf(points([8000, 1], [9000, 1]), 3600)).toEqual([8000, 9000]);
});
