import {
  type Icon,
  IconArrowBarToDown,
  IconArrowFork,
  IconArrowMerge,
  IconCircleMinus,
  IconClockX,
  IconCloudDownload,
  IconCloudUpload,
  IconCopy,
  IconDownload,
  IconFile,
  IconInfoCircle,
  IconPencil,
  IconPlus,
  IconQuestionMark,
  IconRepeat,
  IconRoute,
  IconSend,
  IconTag,
  IconWorld,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import classes from "./provenance.module.css";

const [arrives, changes, branches, leaves, plain] = ["--good", "--accent", "--warning", "--good", "--text-dimmed"];

const looks: Record<string, [icon: Icon, colour: string]> = {
  ADDINFO: [IconInfoCircle, plain],
  ATTRIBUTES_MODIFIED: [IconTag, changes],
  CLONE: [IconCopy, branches],
  CONTENT_MODIFIED: [IconPencil, changes],
  CREATE: [IconPlus, arrives],
  DOWNLOAD: [IconDownload, plain],
  DROP: [IconCircleMinus, plain],
  EXPIRE: [IconClockX, "--danger"],
  FETCH: [IconCloudDownload, arrives],
  FORK: [IconArrowFork, branches],
  JOIN: [IconArrowMerge, branches],
  RECEIVE: [IconArrowBarToDown, arrives],
  REMOTE_INVOCATION: [IconWorld, leaves],
  REPLAY: [IconRepeat, branches],
  ROUTE: [IconRoute, changes],
  SEND: [IconSend, leaves],
  UPLOAD: [IconCloudUpload, leaves],
};

export const eventTypes: string[] = Object.keys(looks);

/** `x` and `y` place it in a drawing. */
export function EventIcon({ type, ...place }: { type: string; x?: number; y?: number }): ReactNode {
  const [Shape, colour] = looks[type] ?? [type === "FLOWFILE" ? IconFile : IconQuestionMark, plain];
  return <Shape size={16} style={{ color: `var(${colour})` }} aria-hidden {...place} />;
}

export function EventType({ type }: { type: string }): ReactNode {
  return (
    <span className={classes.eventType}>
      <EventIcon type={type} />
      {type}
    </span>
  );
}
