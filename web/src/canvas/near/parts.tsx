import { IconAlertTriangleFilled, IconMessage } from "@tabler/icons-react";
import type { CSSProperties, ReactNode } from "react";
import type { LiveStatus, Shape } from "../../api/schema";
import { formatBrief, plural } from "../../ui/format";
import { type Look, levelOf } from "../../ui/marks";
import { captionOf, hasState } from "../condition";
import { refusalOf } from "../hits";
import { type Item, isLink } from "../scene";
import { useStage } from "../stage";
import { useCanvas } from "../store";
import classes from "./shapes.module.css";

interface FrameProps {
  item: Item;
  className: string | undefined;
  /** What calls for attention. */
  alarm?: "bottleneck" | "full" | "near";
  style?: CSSProperties;
  children: ReactNode;
}

/** Places a shape or a connection's tag, and makes it something that can be focused and selected. */
export function Frame({ item, className, alarm, style, children }: FrameProps): ReactNode {
  const { id, box } = item;
  const selected = useCanvas(({ selection }) => selection.has(id));
  const inserting = useCanvas(({ insertion }) => insertion === id);
  const targeted = useStage(({ sketch }) => sketch?.target === id);
  const faded = useStage(({ connecting }) => connecting && !isLink(item) && refusalOf(item.shape) !== undefined);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for the controls of a form
    <div
      role="group"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a button would hide the figures from screen readers
      tabIndex={0}
      aria-label={captionOf(item)}
      aria-roledescription={isLink(item) ? "connection" : item.shape.kind}
      aria-current={selected || undefined}
      data-component={id}
      data-alarm={alarm}
      data-target={targeted || inserting || undefined}
      aria-disabled={faded || undefined}
      className={`${classes.frame} ${className}`}
      style={{ left: box.x, top: box.y, width: box.width, height: box.height, ...style }}
    >
      {children}
    </div>
  );
}

/** Lets CSS use a look's colour as --tone. */
export function toned({ colour }: Pick<Look, "colour">): CSSProperties {
  return { "--tone": colour } as CSSProperties;
}

export function StateIcon({ look, size }: { look: Look; size: number }): ReactNode {
  return (
    <span className={classes.state} style={toned(look)} data-tip>
      <look.icon size={size} />
    </span>
  );
}

export function Bottleneck({ status }: { status: LiveStatus | undefined }): ReactNode {
  return (
    status?.bottleneck && (
      <span className={classes.bottleneck} data-tip>
        Bottleneck
      </span>
    )
  );
}

/** The signs in a shape's corner. The card tells what each stands for. */
export function Marks({ shape, status }: { shape: Shape; status: LiveStatus | undefined }): ReactNode {
  const { active = 0, terminated = 0, bulletins = 0, bulletinLevel } = status ?? {};
  const level = levelOf(bulletinLevel);
  return (
    <span className={classes.marks} data-tip>
      {active + terminated > 0 && (
        <span className={classes.tasks} role="img" aria-label={plural(active, "active task")}>
          {formatBrief(active)}
          {terminated > 0 && ` (${terminated})`}
        </span>
      )}
      {shape.comments && <IconMessage size={15} role="img" aria-label="Has comments" />}
      {shape.problems && !hasState(shape) && (
        <IconAlertTriangleFilled size={15} color="var(--warning)" role="img" aria-label="Invalid" />
      )}
      {bulletins > 0 && (
        <span className={classes.bulletins} style={toned(level)} role="img" aria-label={plural(bulletins, "bulletin")}>
          <level.icon size={13} />
          {formatBrief(bulletins)}
        </span>
      )}
    </span>
  );
}

/**
 * The props of an element whose text is cut if it has more than some letters. The card then shows it whole.
 * Only such elements clip, since each clip adds much to the cost of a repaint.
 */
export function cutAt(letters: number, text = ""): { className?: string; "data-tip"?: boolean } {
  return text.length > letters ? { className: classes.cut, "data-tip": true } : {};
}

export function Figure({ name, children }: { name: string; children: string }): ReactNode {
  return (
    <>
      <span>{name}</span>
      <b className={cutAt(17, children).className}>{children}</b>
    </>
  );
}
