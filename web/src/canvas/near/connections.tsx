import { IconClock, IconRepeat } from "@tabler/icons-react";
import { memo, type NamedExoticComponent, type ReactNode } from "react";
import type { Position } from "../../api/schema";
import { formatRate } from "../../ui/format";
import { amount, isSet, pressureOf, rateOf } from "../condition";
import { arrowhead } from "../geometry";
import type { LinkItem } from "../scene";
import { titleOf } from "../sizes";
import { useStage } from "../stage";
import { useCanvas } from "../store";
import classes from "./connections.module.css";
import { cutAt, Frame } from "./parts";
import { useFigures } from "./useFigures";

type Props = { item: LinkItem };

export function pointsOf(line: Position[]): string {
  return line.map(({ x, y }) => `${x},${y}`).join(" ");
}

export const Line: NamedExoticComponent<Props> = memo(({ item: { id, line } }) => {
  const status = useFigures(id);
  const chosen = useCanvas(({ selection, insertion }) => selection.has(id) || insertion === id);
  const hovered = useStage(({ hover }) => hover === id);
  const flowing = rateOf(status) > 0;
  return (
    <g
      className={classes.line}
      data-line={id}
      data-tone={pressureOf(status) === "full" ? "full" : flowing ? "flowing" : undefined}
      data-weight={chosen ? "chosen" : hovered ? "hovered" : undefined}
    >
      <polyline points={pointsOf(line)} />
      {flowing && <polyline className={classes.beads} points={pointsOf(line)} data-beads />}
      <polygon points={pointsOf(arrowhead(line, 13))} />
    </g>
  );
});

function Row({ name, children }: { name?: string; children: string | undefined }): ReactNode {
  if (!children) return null;
  return (
    <div className={classes.row}>
      {name && <span>{name}</span>}
      <b {...cutAt(20, children)}>{children}</b>
    </div>
  );
}

export const Tag: NamedExoticComponent<Props> = memo(({ item }) => {
  const { link } = item;
  const status = useFigures(item.id);
  const [pressure, rate, percent] = [pressureOf(status), rateOf(status), Math.min(100, status?.percentFull ?? 0)];
  const queued = amount(status?.queuedCount, status?.queuedBytes);
  return (
    <Frame item={item} className={classes.tag} alarm={pressure}>
      <Row name="From">{link.source.port}</Row>
      <Row name="To">{link.destination.port}</Row>
      <Row>{titleOf(link)}</Row>
      <div className={classes.queue} data-empty={!status?.queuedCount || undefined}>
        <span data-tip>{pressure === "full" ? "Full" : pressure === "near" ? `${percent}% full` : "Queued"}</span>
        <b {...cutAt(12, queued)}>{queued}</b>
        {rate > 0 && <span className={classes.rate}>{formatRate(rate)}</span>}
        {link.retried && <IconRepeat size={12} role="img" aria-label="Retried" data-tip />}
        {isSet(link.expiration) && <IconClock size={12} role="img" aria-label="Expires" data-tip />}
      </div>
      {percent > 0 && <div className={classes.fill} style={{ width: `${percent}%` }} />}
    </Frame>
  );
});
