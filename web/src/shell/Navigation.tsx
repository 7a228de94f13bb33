import { Menu } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { IconChevronDown } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useCanvas } from "../canvas/store";
import { usePlace } from "../ui/location";
import { type Destination, destinationAt, destinations } from "./destinations";
import classes from "./shell.module.css";

const all: Destination[] = Object.values(destinations);

export function Navigation(): ReactNode {
  const here = destinationAt(usePlace());
  const groupId = useCanvas((canvas) => canvas.lastGroupId);
  const wide = useMediaQuery("(min-width: 1700px)", false, { getInitialValueInEffect: false });
  const narrow = useMediaQuery("(max-width: 1150px)", false, { getInitialValueInEffect: false });
  const shown = wide ? all.length : narrow ? 1 : 6;
  const folded = all.slice(shown);
  return (
    <nav className={classes.navigation} aria-label="Pages">
      {all.slice(0, shown).map((to) => (
        <a key={to.title} className={classes.tab} href={to.link(groupId)} aria-current={to === here ? "page" : undefined}>
          {to.title}
        </a>
      ))}
      {folded.length > 0 && (
        <Menu position="bottom-start">
          <Menu.Target>
            <button type="button" className={classes.tab} data-current={folded.includes(here) || undefined}>
              More <IconChevronDown size={14} />
            </button>
          </Menu.Target>
          <Menu.Dropdown>
            {folded.map(({ title, icon: Icon, link }) => (
              <Menu.Item key={title} component="a" href={link(groupId)} leftSection={<Icon size={16} />}>
                {title}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </nav>
  );
}
