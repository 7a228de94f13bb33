import { Anchor } from "@mantine/core";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { useRead } from "../api/reads";
import type { LiveStatus, Shape } from "../api/schema";
import { useStatus } from "../live/store";
import { formatBytes, formatCount, formatRate, formatTime, plural } from "../ui/format";
import { links } from "../ui/location";
import { levelOf, Mark } from "../ui/marks";
import { reasonOf } from "../ui/notify";
import { useCamera } from "./camera";
import { captionOf, hasState, isSet, lookOf, pressureOf, typeOf } from "./condition";
import { type Item, isLink, itemOf, type LinkItem } from "./scene";
import { titleOf } from "./sizes";
import { useStage } from "./stage";
import classes from "./tip.module.css";
import { askForTip } from "./tips";

const [mostProblems, mostBulletins] = [8, 3];
const gap = 8;

/** The card that tells what a component has no room for. One serves them all. */
export function Tip(): ReactNode {
  const item = useStage(({ scene, tip }) => itemOf(scene, tip));
  return item && <Card key={item.id} item={item} />;
}

function Card({ item }: { item: Item }): ReactNode {
  const status = useStatus(item.id);
  const camera = useCamera();
  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = card.current;
    if (!element) return;
    // Beside the component, where it hides neither that nor the flow above and below.
    const place = () => {
      const { offsetWidth: width, offsetHeight: height } = element;
      const [left, top] = [item.box.x * camera.zoom + camera.x, item.box.y * camera.zoom + camera.y];
      const after = left + item.box.width * camera.zoom + gap;
      element.style.left = `${Math.max(gap, after + width + gap <= camera.width ? after : left - gap - width)}px`;
      element.style.top = `${Math.max(gap, Math.min(top, camera.height - height - gap))}px`;
    };
    place();
    const resizes = new ResizeObserver(place);
    resizes.observe(element);
    return () => resizes.disconnect();
  }, [item, camera]);
  return (
    <div
      ref={card}
      role="tooltip"
      className={classes.card}
      onPointerEnter={() => askForTip(item.id)}
      onPointerLeave={() => askForTip(undefined)}
    >
      {isLink(item) ? (
        <AboutLink item={item} status={status} />
      ) : (
        <>
          <p>
            <b>{captionOf(item)}</b>
            <span className={classes.dimmed}>{typeOf(item.shape)}</span>
          </p>
          <AboutShape shape={item.shape} status={status} />
        </>
      )}
    </div>
  );
}

function AboutLink({ item, status }: { item: LinkItem; status: LiveStatus | undefined }): ReactNode {
  const { link } = item;
  const ends = [
    [captionOf(item.from), link.source.port],
    [captionOf(item.to), link.destination.port],
  ].map((names) => names.filter(Boolean).join(" › "));
  const limits = [
    link.backPressureCount && plural(link.backPressureCount, "FlowFile"),
    isSet(link.backPressureSize) && link.backPressureSize,
  ].filter(Boolean);
  return (
    <>
      <p>
        <b>{titleOf(link) || "Connection"}</b>
        <span className={classes.dimmed}>{ends.join(" → ")}</span>
        {link.name && link.relationships && <span className={classes.dimmed}>{link.relationships.join(", ")}</span>}
      </p>
      <p>
        <span>
          {plural(status?.queuedCount ?? 0, "FlowFile")} ({formatBytes(status?.queuedBytes)}) queued. In{" "}
          {formatRate(status?.rate?.in)}, out {formatRate(status?.rate?.out)}.
        </span>
        {!link.hidden && (
          <span>
            {limits.length > 0
              ? `${formatCount(status?.percentFull)}% full. Back pressure starts at ${limits.join(" or ")}.`
              : "It has no back pressure."}
          </span>
        )}
        {pressureOf(status) === "full" && <span>Its source waits until there is room.</span>}
        {isSet(link.expiration) && <span>FlowFiles expire after {link.expiration}.</span>}
        {link.retried && <span>The source retries before it sends a FlowFile here.</span>}
      </p>
    </>
  );
}

function AboutShape({ shape, status }: { shape: Shape; status: LiveStatus | undefined }): ReactNode {
  const look = hasState(shape) ? lookOf(shape, status) : undefined;
  const problems = [...new Set(shape.problems)];
  const { active = 0, terminated = 0, bottleneck, bulletins = 0 } = status ?? {};
  return (
    <>
      <p>
        {look && <Mark look={look} />}
        {look?.detail && !problems.includes(look.detail) && <span>{look.detail}</span>}
        {bottleneck && (
          <span>{shape.kind === "group" ? "It holds a bottleneck." : "It is the bottleneck: data piles up before it."}</span>
        )}
        {active > 0 && <span>{plural(active, "active task")}</span>}
        {terminated > 0 && <span>{plural(terminated, "terminated task")}</span>}
      </p>
      {problems.length > 0 && (
        <ul>
          {problems.slice(0, mostProblems).map((problem) => (
            <li key={problem}>{problem}</li>
          ))}
          {problems.length > mostProblems && <li>and {formatCount(problems.length - mostProblems)} more</li>}
        </ul>
      )}
      {bulletins > 0 && <Bulletins shape={shape} />}
      {shape.comments && <p className={classes.long}>{shape.comments}</p>}
    </>
  );
}

function Bulletins({ shape: { id, kind } }: { shape: Shape }): ReactNode {
  const isGroup = kind === "group";
  // Only a group's own entity has the bulletins of the groups within it.
  const ofGroup = useRead("GET /nifi-api/process-groups/{id}", { id }, { enabled: isGroup, refresh: 3 });
  const ofOne = useRead(
    "GET /nifi-api/flow/bulletin-board",
    { query: { sourceId: id, limit: mostBulletins } },
    { enabled: !isGroup, refresh: 3 },
  );
  const entities = (isGroup ? ofGroup.data?.bulletins : ofOne.data?.bulletinBoard.bulletins) ?? [];
  const error = ofGroup.error ?? ofOne.error;
  const latest = entities.flatMap(({ bulletin }) => bulletin ?? []).sort((a, b) => b.id - a.id);
  return (
    <div className={classes.bulletins}>
      {error && <p>{reasonOf(error)}</p>}
      {latest.slice(0, mostBulletins).map((bulletin) => (
        <p key={bulletin.id}>
          <span className={classes.dimmed}>
            <Mark look={levelOf(bulletin.level)} /> {formatTime(bulletin.timestampIso)} {isGroup && bulletin.sourceName}
          </span>
          <span className={classes.long}>{bulletin.message}</span>
        </p>
      ))}
      <Anchor size="xs" href={links.bulletins(isGroup ? { groupId: id } : { sourceId: id })}>
        Show all bulletins
      </Anchor>
    </div>
  );
}
