import {
  IconActivityHeartbeat,
  IconAlertTriangle,
  IconBook2,
  IconHash,
  IconHistory,
  IconListDetails,
  IconPlug,
  IconRoute,
  IconSitemap,
  IconVariable,
} from "@tabler/icons-react";
import type { ComponentType } from "react";
import { links, type Place } from "../ui/location";

export interface Destination {
  title: string;
  icon: ComponentType<{ size?: number }>;
  /** Given the group that the canvas last showed. */
  link: (groupId?: string) => string;
}

export const destinations = {
  canvas: { title: "Canvas", icon: IconSitemap, link: links.group },
  summary: { title: "Summary", icon: IconListDetails, link: () => links.summary() },
  provenance: { title: "Provenance", icon: IconRoute, link: () => links.provenance() },
  bulletins: { title: "Bulletins", icon: IconAlertTriangle, link: () => links.bulletins() },
  "parameter-contexts": { title: "Parameters", icon: IconVariable, link: () => links.parameters() },
  services: { title: "Services", icon: IconPlug, link: links.services },
  counters: { title: "Counters", icon: IconHash, link: links.counters },
  "flow-configuration-history": { title: "Flow history", icon: IconHistory, link: () => links.history() },
  diagnostics: { title: "System diagnostics", icon: IconActivityHeartbeat, link: links.diagnostics },
  documentation: { title: "Documentation", icon: IconBook2, link: () => links.documentation() },
} satisfies Record<string, Destination>;

export function destinationAt({ path: [page = "", , part] }: Place): Destination {
  if (part === "controller-services" || page === "settings") return destinations.services;
  return Object.entries(destinations).find(([name]) => name === page)?.[1] ?? destinations.canvas;
}
