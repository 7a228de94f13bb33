import { type ReactNode, useId } from "react";
import classes from "./configure.module.css";

/** What ties a control to the row around it. */
export interface Wiring {
  label: string;
  describedBy: string;
  invalid: boolean;
  readOnly: boolean;
}

/** The same, as the props of a Mantine input. */
export function inputProps({ label, describedBy, invalid, readOnly }: Wiring): {
  "aria-label": string;
  attributes: { input: Record<string, string> };
  error: boolean;
  readOnly: boolean;
} {
  return { "aria-label": label, attributes: { input: { "aria-describedby": describedBy } }, error: invalid, readOnly };
}

interface Props {
  label: string;
  help?: ReactNode;
  problem?: string;
  required?: boolean;
  edited?: boolean;
  /** A few words each, beside the name. */
  tags?: ReactNode;
  readOnly: boolean;
  /** Goes under the control. */
  note?: ReactNode;
  /** Goes at the right of the control. */
  actions?: ReactNode;
  children: (wiring: Wiring) => ReactNode;
}

/** Declarations put literal text between backticks. */
function withCode(text: string): ReactNode {
  return text.split(/`([^`]+)`/).map((piece, place) => (place % 2 === 0 ? piece : <code key={place}>{piece}</code>));
}

/** One field of the dialog: its name and help, its control, and what is wrong with it. */
export function Row({ label, help, problem, required, edited, tags, readOnly, note, actions, children }: Props): ReactNode {
  const id = useId();
  return (
    <div className={classes.row} data-edited={edited || undefined} data-field={label}>
      <div className={classes.about}>
        <div className={classes.name}>
          {label}
          {required && (
            <span className={classes.required} aria-hidden>
              *
            </span>
          )}
          {tags}
          {edited && <span className={classes.edited}>Edited</span>}
        </div>
        <div id={`${id}-help`} className={classes.help}>
          {required && <span className="unseen">Required. </span>}
          {typeof help === "string" ? withCode(help) : help}
        </div>
      </div>
      <div className={classes.control}>
        {children({ label, describedBy: `${id}-problem ${id}-help`, invalid: problem !== undefined, readOnly })}
        <div id={`${id}-problem`} className={classes.problem} aria-live="polite">
          {problem}
        </div>
        {note && <div className={classes.note}>{note}</div>}
      </div>
      <div className={classes.actions}>{actions}</div>
    </div>
  );
}
