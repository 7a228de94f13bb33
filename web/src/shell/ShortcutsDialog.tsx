import type { ReactNode } from "react";
import { keyLabel } from "../commands/keys";
import { useOfferedCommands } from "../commands/registry";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import classes from "./shell.module.css";

const inForms = [
  { title: "Apply", section: "In a form", keys: ["mod+Enter"] },
  { title: "Close", section: "In a form", keys: ["Escape"] },
];

export function ShortcutsDialog({ onClose }: Closable): ReactNode {
  const sections = Map.groupBy([...useOfferedCommands().filter(({ keys }) => keys), ...inForms], ({ section }) => section);
  return (
    <Dialog title="Keyboard shortcuts" subtitle="Those of the page that is open" size="large" onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className={classes.shortcuts} tabIndex={0}>
        {[...sections].map(([section, commands]) => (
          <section key={section}>
            <h3>{section}</h3>
            {commands.map(({ title, keys = [] }) => (
              <p key={title}>
                <span>{title}</span>
                {keys.slice(0, 2).map((each) => (
                  <kbd key={each}>{keyLabel(each)}</kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
