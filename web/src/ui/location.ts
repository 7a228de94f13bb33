import { useMemo, useSyncExternalStore } from "react";

// Addresses are NiFi's where it has the same page, so bookmarks keep working.

export interface Place {
  /** The parts of the path after "#/". */
  path: string[];
  query: URLSearchParams;
}

function subscribe(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

function placeAt(hash: string): Place {
  const at = hash.includes("?") ? hash.indexOf("?") : hash.length;
  // Ids and type names need no escaping, so a part is used as it stands.
  return { path: hash.slice(1, at).split("/").filter(Boolean), query: new URLSearchParams(hash.slice(at)) };
}

export function currentPlace(): Place {
  return placeAt(location.hash);
}

export function usePlace(): Place {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => placeAt(hash), [hash]);
}

/** Turns a link of NiFi 1, `?processGroupId=ID&componentIds=ID,ID`, into today's. */
export function adoptOldLink(): void {
  const query = new URLSearchParams(location.search);
  const [groupId, ids] = [query.get("processGroupId"), query.get("componentIds")];
  if (!groupId && !ids) return;
  const to = ids ? links.selection(groupId || "root", ids) : links.group(groupId || "root");
  history.replaceState(null, "", location.pathname + (location.hash || to));
}

/** Goes to one of `links`. Replacing leaves no step for the Back button. */
export function go(link: string, { replace = false } = {}): void {
  // The browser ignores the address on show, though what it names may be out of sight by now.
  if (link === location.hash) revisit(link);
  else if (replace) location.replace(link);
  else location.assign(link);
}

/** The address on show, with some of its query changed. */
export function withQuery(changes: Record<string, string | undefined>): string {
  const [path = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return link(path, { ...Object.fromEntries(new URLSearchParams(query.join("?"))), ...changes });
}

/** Changes the query at once, so that an input can show it while it is typed. It leaves no step for the Back button. */
export function setQuery(changes: Record<string, string | undefined>): void {
  revisit(withQuery(changes));
}

function revisit(link: string): void {
  history.replaceState(null, "", link);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

function link(path: string, query: Record<string, string | undefined> = {}): string {
  const search = new URLSearchParams(Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1])));
  return `#/${path}${search.size > 0 ? `?${search}` : ""}`;
}

export const links = {
  group: (id = "root") => link(`process-groups/${id}`),
  selection: (groupId: string, id: string) => link(`process-groups/${groupId}/bulk/${id}`),
  /** Leads to any component, wherever it now is. */
  component: (id: string) => link(`components/${id}`),
  services: (groupId = "root", selected?: string) =>
    link(`process-groups/${groupId}/controller-services${selected ? `/${selected}` : ""}`),
  parameters: (contextId?: string, parameter?: string) =>
    link(`parameter-contexts${contextId ? `/${contextId}` : ""}`, { parameter }),
  queue: (connectionId: string) => link(`queue/${connectionId}`),
  provenance: (filter?: Record<string, string | undefined> & { componentId?: string; flowFileUuid?: string }) =>
    link("provenance", filter),
  lineage: (uuid: string, event?: string) => link(`provenance/lineage/${uuid}`, { event }),
  summary: (tab = "processors", filter?: { state?: string; text?: string }) => link(`summary/${tab}`, filter),
  counters: () => link("counters"),
  bulletins: (filter?: { sourceId?: string; groupId?: string }) => link("bulletins", filter),
  history: (filter?: { sourceId?: string; user?: string; start?: string; end?: string; edit?: string }) =>
    link("flow-configuration-history", filter),
  diagnostics: () => link("diagnostics"),
  documentation: (type?: string) => link(`documentation${type ? `/${type}` : ""}`),
};
