import { Tooltip } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { IconChevronRight, IconHash, IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { nameOf } from "../api/kinds";
import type { Drawing } from "../api/schema";
import { links } from "../ui/location";
import classes from "./toolbar.module.css";

/** How many groups are named before the one on show, apart from the root. */
const mostNamed = 3;

export function Breadcrumbs({ drawing: { trail, parameterContext, readOnly, stateless } }: { drawing: Drawing }): ReactNode {
  const names = trail.map(({ name }) => nameOf({ name, kind: "group" }));
  useDocumentTitle(`${names.at(-1)} · Runnel`);
  const firstNamed = trail.length - 1 - mostNamed;
  return (
    <nav className={classes.trail} aria-label="Breadcrumbs">
      {trail.map(({ id }, index) => {
        // The nearest of those that are left out stands for them all.
        if (index > 0 && index < firstNamed - 1) return null;
        const isLast = index === trail.length - 1;
        return (
          <span key={id} className={classes.crumb}>
            {index > 0 && <IconChevronRight size={14} />}
            <a href={links.group(id)} title={names[index]} aria-current={isLast ? "page" : undefined}>
              {index > 0 && index < firstNamed ? "…" : names[index]}
            </a>
          </span>
        );
      })}
      {parameterContext?.id && (
        <Tooltip label="The group's parameter context">
          <a className={classes.badge} href={links.parameters(parameterContext.id)}>
            <IconHash size={12} />
            <span>{parameterContext.component?.name ?? "Parameters"}</span>
          </a>
        </Tooltip>
      )}
      {stateless && (
        <Tooltip label="Its components start and stop only all together">
          <span className={classes.badge}>Stateless</span>
        </Tooltip>
      )}
      {readOnly && (
        <span className={classes.badge}>
          <IconLock size={12} /> Read-only
        </span>
      )}
    </nav>
  );
}
