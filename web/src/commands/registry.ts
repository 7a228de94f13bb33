import type { ComponentType } from "react";
import { useEffect, useId } from "react";
import { create } from "zustand";

/** Something that the user can do now. Menus, the command palette and the keyboard all read these. */
export interface Command {
  id: string;
  title: string;
  /** Its heading in the palette and in the list of shortcuts. */
  section: string;
  icon?: ComponentType<{ size?: number }>;
  /** Such as "mod+shift+Z", where mod is Ctrl or ⌘. The first is shown. */
  keys?: string[];
  /** The keys are left to the browser, whose copy or paste event the command's owner listens to. */
  native?: boolean;
  /** It stays in the list of shortcuts, but cannot be run. */
  disabled?: boolean;
  danger?: boolean;
  /** What it throws is shown to the user. */
  run: () => unknown;
}

const useRegistry = create<{ offers: ReadonlyMap<string, Command[]> }>(() => ({ offers: new Map() }));

/** Offers commands for as long as the caller is on show. Memoize the list. */
export function useOffer(commands: Command[]): void {
  const owner = useId();
  useEffect(() => {
    useRegistry.setState(({ offers }) => ({ offers: new Map(offers).set(owner, commands) }));
    return () => useRegistry.setState(({ offers }) => ({ offers: new Map([...offers].filter(([key]) => key !== owner)) }));
  }, [owner, commands]);
}

export function offeredCommands(): Command[] {
  return [...useRegistry.getState().offers.values()].flat();
}

export function useOfferedCommands(): Command[] {
  return [...useRegistry((state) => state.offers).values()].flat();
}
