import "uplot/dist/uPlot.min.css";
import { Text, Title, useComputedColorScheme } from "@mantine/core";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import uPlot from "uplot";
import type { StatusDescriptor, StatusSnapshot } from "../api/schema";
import { formatTime } from "../ui/format";
import classes from "./history.module.css";
import { plotOptions } from "./plot";
import { formatterOf, type Span, seriesOf, statisticsOf } from "./series";

interface Props {
  metric: StatusDescriptor;
  snapshots: readonly StatusSnapshot[];
  span: Span;
  syncKey: string;
  /** It must be the same function at each render. */
  onZoom: (span?: Span) => void;
}

export function Chart({ metric: { field, label, description, formatter }, snapshots, span, syncKey, onZoom }: Props): ReactNode {
  const series = useMemo(() => seriesOf(snapshots, field), [snapshots, field]);
  const [point, setPoint] = useState<number>();
  const [chart, setChart] = useState<uPlot>();
  const host = useRef<HTMLDivElement>(null);
  const scheme = useComputedColorScheme();

  // It is made anew for another theme, since a canvas does not follow the style sheet.
  useEffect(() => {
    const element = host.current;
    if (!element) return;
    let made: uPlot | undefined;
    // The first call comes after the theme has been applied, and the dialog laid out.
    const observer = new ResizeObserver(() => {
      made ??= new uPlot(plotOptions({ formatter, syncKey, host: element, onZoom, onPoint: setPoint }), [[], []], element);
      made.setSize({ width: element.clientWidth, height: element.clientHeight });
      setChart(made);
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      made?.destroy();
    };
  }, [formatter, syncKey, onZoom, scheme]);

  const [min, max] = span;
  useEffect(() => {
    chart?.batch(() => {
      chart.setData(series);
      chart.setScale("x", { min, max });
    });
  }, [chart, series, min, max]);

  const format = formatterOf(formatter);
  const statistics = Object.entries(statisticsOf(series, span) ?? {}).map(([name, value]) => [name, format(value)]);
  const [time, value] = series.map((column) => column.at(point ?? -1));
  return (
    <section className={classes.chart} aria-label={label}>
      <div className={classes.caption}>
        <div className={classes.about}>
          <Title order={3} fz="sm">
            {label}
          </Title>
          <Text size="xs" c="dimmed" truncate title={description}>
            {description}
          </Text>
        </div>
        <dl className={classes.statistics}>
          {statistics.map(([name, text]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{text}</dd>
            </div>
          ))}
          <div>
            <dt>{point === undefined ? "Latest" : value == null ? "No points" : formatTime((time ?? 0) * 1000)}</dt>
            <dd>{value == null ? "Node was down" : format(value)}</dd>
          </div>
        </dl>
      </div>
      <div ref={host} className={classes.plot} role="img" aria-label={`Chart of ${label}. The table view has its values.`} />
    </section>
  );
}
