import { IconCloud, IconFilter, IconFolder, IconLogin2, IconLogout } from "@tabler/icons-react";
import { type CSSProperties, memo, type NamedExoticComponent, type ReactNode } from "react";
import type { LiveFigures } from "../../api/schema";
import { formatBrief, formatBytes, formatDuration, formatRate, plural } from "../../ui/format";
import { Mark } from "../../ui/marks";
import { colourOf, fontSizeOf, labelColours } from "../colours";
import { amount, captionOf, countsOf, lookOf, rateOf, typeOf } from "../condition";
import type { ShapeItem } from "../scene";
import { Bottleneck, cutAt, Figure, Frame, Marks, StateIcon, toned } from "./parts";
import classes from "./shapes.module.css";
import { useFigures } from "./useFigures";

type Props = { item: ShapeItem };

function Heading({ item, children }: Props & { children?: string }): ReactNode {
  const name = captionOf(item);
  // The least that fit beside all the marks.
  const letters = item.box.width > 300 ? 20 : 10;
  return (
    <span className={classes.heading}>
      <b {...cutAt(letters, name)}>{name}</b>
      {children && (
        <span data-missing={item.shape.missing} {...cutAt(letters + 8, children)}>
          {children}
        </span>
      )}
    </span>
  );
}

function readAndWritten({ read, written }: LiveFigures): string {
  return `${formatBytes(read)} / ${formatBytes(written)}`;
}

function Processor({ item }: Props): ReactNode {
  const { shape } = item;
  const status = useFigures(item.id);
  const [look, recent, rate, colour] = [lookOf(shape, status), status?.recent ?? {}, rateOf(status), colourOf(shape)];
  const style = colour ? ({ "--colour": colour } as CSSProperties) : undefined;
  return (
    <Frame item={item} className={classes.card} alarm={status?.bottleneck ? "bottleneck" : undefined}>
      <div className={classes.head} style={style} data-coloured={colour && true}>
        <StateIcon look={look} size={16} />
        <Heading item={item}>{typeOf(shape)}</Heading>
        <Marks shape={shape} status={status} />
      </div>
      <div className={classes.figures}>
        <Figure name="In">{amount(recent.in, recent.inBytes)}</Figure>
        <Figure name="Read/Write">{readAndWritten(recent)}</Figure>
        <Figure name="Out">{amount(recent.out, recent.outBytes)}</Figure>
        <Figure name="Tasks/Time">{`${formatBrief(recent.tasks)} / ${formatDuration((recent.taskSeconds ?? 0) * 1000)}`}</Figure>
      </div>
      <div className={classes.foot}>
        <b style={toned(look)} data-tip={look.detail && true}>
          {look.label}
        </b>
        <span {...cutAt(0, look.detail)}>{look.detail ?? (rate > 0 && formatRate(rate))}</span>
        <Bottleneck status={status} />
        {!look.detail && !status?.bottleneck && <span>5 min</span>}
      </div>
    </Frame>
  );
}

function Group({ item }: Props): ReactNode {
  const { shape } = item;
  const status = useFigures(item.id);
  const recent = status?.recent ?? {};
  const remote = shape.kind === "remote group";
  const [inputs, outputs] = [shape.inputs, shape.outputs].map((ports = []) => ports.length > 0 && plural(ports.length, "port"));
  return (
    <Frame item={item} className={`${classes.card} ${classes.group}`} alarm={status?.bottleneck ? "bottleneck" : undefined}>
      <div className={classes.head}>
        {remote ? <IconCloud size={20} color="var(--accent)" /> : <IconFolder size={20} color="var(--accent)" />}
        <Heading item={item}>{remote ? typeOf(shape) : shape.stateless ? "Stateless" : undefined}</Heading>
        <Marks shape={shape} status={status} />
      </div>
      {remote ? (
        <div className={classes.sums}>
          <Figure name="Sent">{amount(recent.sent, recent.sentBytes)}</Figure>
          <span>{inputs}</span>
          <Figure name="Received">{amount(recent.received, recent.receivedBytes)}</Figure>
          <span>{outputs}</span>
        </div>
      ) : (
        <div className={classes.sums}>
          <Figure name="Queued">{amount(status?.queuedCount, status?.queuedBytes)}</Figure>
          <span />
          <Figure name="In">{amount(recent.in, recent.inBytes)}</Figure>
          <span>{inputs}</span>
          <Figure name="Read/Write">{readAndWritten(recent)}</Figure>
          <span />
          <Figure name="Out">{amount(recent.out, recent.outBytes)}</Figure>
          <span>{outputs}</span>
        </div>
      )}
      <div className={classes.foot}>
        <span className={remote ? classes.cut : classes.counts}>
          {remote
            ? shape.problems?.[0]
            : countsOf(status).map(({ look, count }) => (
                <Mark key={look.label} look={count > 0 ? look : { ...look, colour: "var(--line-strong)" }} count={count} />
              ))}
        </span>
        <Bottleneck status={status} />
        {!status?.bottleneck && <span>5 min</span>}
      </div>
    </Frame>
  );
}

function Port({ item }: Props): ReactNode {
  const { shape } = item;
  const status = useFigures(item.id);
  const look = lookOf(shape, status);
  const Icon = shape.kind === "input port" ? IconLogin2 : IconLogout;
  const state = status?.bottleneck ? "Bottleneck" : look.label;
  return (
    <Frame item={item} className={classes.port} alarm={status?.bottleneck ? "bottleneck" : undefined}>
      <StateIcon look={look} size={14} />
      <Heading item={item}>{`${shape.public ? `Public ${shape.kind}` : typeOf(shape)} · ${state}`}</Heading>
      <Marks shape={shape} status={status} />
      <Icon size={18} color="var(--accent)" />
    </Frame>
  );
}

function Funnel({ item }: Props): ReactNode {
  const status = useFigures(item.id);
  return (
    <Frame item={item} className={classes.funnel} alarm={status?.bottleneck ? "bottleneck" : undefined}>
      <IconFilter size={24} data-tip={status?.bottleneck || item.shape.problems?.length} />
      {status?.bottleneck && <span className="unseen">Bottleneck</span>}
    </Frame>
  );
}

function Label({ item }: Props): ReactNode {
  const [light, dark] = [labelColours(item.shape, false), labelColours(item.shape, true)];
  const themed = (part: keyof typeof light) => `light-dark(${light[part]}, ${dark[part]})`;
  const style = {
    background: themed("fill"),
    borderColor: themed("edge"),
    color: themed("ink"),
    fontSize: fontSizeOf(item.shape),
  };
  return (
    <Frame item={item} className={classes.label} style={style}>
      {item.shape.text}
    </Frame>
  );
}

const views: Record<string, (props: Props) => ReactNode> = {
  processor: Processor,
  group: Group,
  "remote group": Group,
  "input port": Port,
  "output port": Port,
  funnel: Funnel,
};

export const ShapeView: NamedExoticComponent<Props> = memo(({ item }) => {
  const View = views[item.shape.kind] ?? Label;
  return <View item={item} />;
});
