import type { ReactNode } from "react";
import type { Preview, PreviewLogLine, PreviewStateChange } from "../api/schema";
import { formatCount, plural } from "../ui/format";
import classes from "./Preview.module.css";

/** What a preview would log, store and count. */
export function Effects({ preview: { log, logSkipped = 0, state, counters = {} } }: { preview: Preview }): ReactNode {
  const lines = log.map((line): Row => [<Level key="level" level={line.level} />, textOf(line)]);
  return (
    <>
      <Table title="Log" rows={logSkipped > 0 ? [...lines, ["", `and ${plural(logSkipped, "more line")}`]] : lines} />
      <Table title="State" rows={state.map((change) => [change.key, changeOf(change)])} />
      <Table
        title="Counters"
        rows={Object.entries(counters).map(([name, by]) => [name, `${by > 0 ? "+" : ""}${formatCount(by)}`])}
      />
    </>
  );
}

function textOf({ message, fields = {} }: PreviewLogLine): string {
  return [message, ...Object.entries(fields).map(([name, value]) => `${name}=${value}`)].join("  ");
}

function changeOf({ before, after }: PreviewStateChange): string {
  return `${before ?? "not set"} → ${after ?? "removed"}`;
}

function Level({ level }: { level: string }): ReactNode {
  return <span data-level={level}>{level}</span>;
}

type Row = [ReactNode, string];

/** The server keeps a thousand lines of log, and one more row counts the rest. */
const mostRows = 1001;

function Table({ title, rows }: { title: string; rows: Row[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <div className={classes.effect}>
      <div className={classes.heading}>
        <h3>{title}</h3>
        {rows.length > mostRows && <span>The start of {formatCount(rows.length)} rows</span>}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section aria-label={title} tabIndex={0}>
        <table>
          <tbody>
            {rows.slice(0, mostRows).map(([head, text], at) => (
              <tr key={at}>
                <th scope="row">{head}</th>
                <td className="user-text">{text}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </div>
  );
}
