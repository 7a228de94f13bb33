import { Anchor, Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Dialog } from "../ui/Dialog";
import { type Closable, showDialog } from "../ui/dialogs";
import { formatCount } from "../ui/format";
import { links } from "../ui/location";
import { reasonOf } from "../ui/notify";
import classes from "./dialogs.module.css";

interface Props {
  title: string;
  subtitle: string;
  faulty: { id: string; path: string; reasons?: string[] }[];
}

const pageSize = 200;

function ProblemsDialog({ title, subtitle, faulty, onClose }: Props & Closable): ReactNode {
  const [count, setCount] = useState(pageSize);
  return (
    <Dialog title={title} subtitle={<span className="user-text">{subtitle}</span>} onClose={onClose}>
      <ul className={`${classes.problems} user-text`}>
        {faulty.slice(0, count).map(({ id, path, reasons }) => (
          <li key={id}>
            <Anchor inherit fw={600} href={links.component(id)} onClick={() => onClose()}>
              {path}
            </Anchor>
            {[...new Set(reasons)].map((reason) => (
              <p key={reason}>{reasonOf(reason)}</p>
            ))}
          </li>
        ))}
      </ul>
      {faulty.length > count && (
        <Button variant="default" flex="none" onClick={() => setCount(count + pageSize)}>
          Show more of the other {formatCount(faulty.length - count)}
        </Button>
      )}
    </Dialog>
  );
}

/** Lists components that cannot run, each with its reasons and a link to it. */
export function showProblems(props: Props): Promise<unknown> {
  return showDialog(ProblemsDialog, props);
}
