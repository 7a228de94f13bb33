import { Loader, Menu, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import {
  IconDeviceDesktop,
  IconInfoCircle,
  IconKeyboard,
  IconLogout,
  IconMoon,
  IconSearch,
  IconSun,
  IconUserCircle,
} from "@tabler/icons-react";
import { type ReactNode, useMemo } from "react";
import { useSession } from "../api/session";
import { useCanvas } from "../canvas/store";
import { keyLabel } from "../commands/keys";
import { type Command, useOffer } from "../commands/registry";
import { runCommand } from "../commands/run";
import { useLive } from "../live/store";
import { lazyDialog } from "../ui/dialogs";
import { IconButton } from "../ui/IconButton";
import { go, links } from "../ui/location";
import { signOut } from "./account";
import { type Destination, destinations } from "./destinations";
import logo from "./logo.svg";
import { Navigation } from "./Navigation";
import { openPalette } from "./Palette";
import classes from "./shell.module.css";
import { Totals } from "./Totals";

const openShortcuts = lazyDialog(async () => (await import("./ShortcutsDialog")).ShortcutsDialog);
const openAbout = lazyDialog(async () => (await import("./AboutDialog")).AboutDialog);

const section = "General";
const search: Command = { id: "search", title: "Search or run a command", section, keys: ["mod+K", "/"], run: openPalette };
const goTo: Command[] = Object.values<Destination>(destinations).map(({ title, icon, link }) => ({
  id: `go to ${title}`,
  title,
  section: "Go to",
  icon,
  run: () => go(link(useCanvas.getState().lastGroupId)),
}));

function useAccountCommands(): Command[] {
  const { colorScheme, setColorScheme } = useMantineColorScheme({ keepTransitions: true }); // the policy forbids its way of pausing them
  const dark = useComputedColorScheme() === "dark";
  return useMemo(
    () => [
      {
        id: "theme",
        title: dark ? "Light theme" : "Dark theme",
        section,
        icon: dark ? IconSun : IconMoon,
        run: () => setColorScheme(dark ? "light" : "dark"),
      },
      {
        id: "system theme",
        title: "Follow the system's theme",
        section,
        icon: IconDeviceDesktop,
        disabled: colorScheme === "auto",
        run: () => setColorScheme("auto"),
      },
      { id: "shortcuts", title: "Keyboard shortcuts", section, icon: IconKeyboard, keys: ["?"], run: () => openShortcuts({}) },
      { id: "about", title: "About Runnel", section, icon: IconInfoCircle, run: () => openAbout({}) },
      { id: "sign out", title: "Sign out", section, icon: IconLogout, run: signOut },
    ],
    [dark, colorScheme],
  );
}

export function Header(): ReactNode {
  const user = useSession((session) => session.user);
  const lost = useLive((live) => live.link === "lost");
  const account = useAccountCommands();
  useOffer(useMemo(() => [search, ...goTo, ...account], [account]));
  return (
    <>
      <header className={classes.header}>
        <a className={classes.brand} href={links.group()}>
          <img src={logo} alt="" width={24} height={24} /> Runnel
        </a>
        <Navigation />
        <button type="button" className={classes.search} onClick={openPalette}>
          <IconSearch size={15} />
          <span>Search</span>
          <kbd>{keyLabel("mod+K")}</kbd>
        </button>
        <Totals />
        <Menu position="bottom-end">
          <Menu.Target>
            <IconButton label="Account and help" icon={IconUserCircle} size="lg" />
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Label className="user-text">Signed in as {user}</Menu.Label>
            {account.map(({ icon: Icon, ...command }) => (
              <Menu.Item
                key={command.id}
                leftSection={Icon && <Icon size={16} />}
                disabled={command.disabled}
                onClick={() => runCommand(command)}
              >
                {command.title}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </header>
      {lost && (
        <div className={classes.lost} role="alert">
          <Loader size={14} color="currentColor" /> The server cannot be reached, so figures are out of date. Trying again.
        </div>
      )}
    </>
  );
}
