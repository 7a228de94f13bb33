import type { ReactNode } from "react";
import type { OutlineItem } from "../api/schema";
import { RunState } from "../services/RunState";

const ofService: Record<string, string> = { running: "enabled", starting: "enabling", stopping: "disabling" };

/** The state of an item of the outline, where a service that is enabled counts as running. */
export function Standing({ of: { kind, state = "" } }: { of: OutlineItem }): ReactNode {
  return <RunState state={((kind === "service" && ofService[state]) || state).toUpperCase()} />;
}
