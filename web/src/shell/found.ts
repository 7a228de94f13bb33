import type { ComponentSearchResult, SearchResults } from "../api/schema";
import { links } from "../ui/location";

/** Something that a search of the flow found. */
export interface Found extends ComponentSearchResult {
  section: string;
  link: string;
}

const onCanvas = ({ id, groupId }: ComponentSearchResult) => (groupId ? links.selection(groupId, id) : links.group(id));

const sections: [keyof SearchResults, string, (result: ComponentSearchResult) => string][] = [
  ["processorResults", "Processors", onCanvas],
  ["processGroupResults", "Groups", onCanvas],
  ["connectionResults", "Connections", onCanvas],
  ["inputPortResults", "Input ports", onCanvas],
  ["outputPortResults", "Output ports", onCanvas],
  ["remoteProcessGroupResults", "Remote groups", onCanvas],
  ["funnelResults", "Funnels", onCanvas],
  ["labelResults", "Labels", onCanvas],
  ["controllerServiceNodeResults", "Controller services", ({ id, groupId }) => links.services(groupId ?? "controller", id)],
  ["parameterContextResults", "Parameter contexts", ({ id }) => links.parameters(id)],
  ["parameterResults", "Parameters", ({ parentGroup, name }) => links.parameters(parentGroup?.id, name)],
];

export function foundIn(results: SearchResults): Found[] {
  return sections.flatMap(([key, section, link]) => results[key].map((result) => ({ ...result, section, link: link(result) })));
}
