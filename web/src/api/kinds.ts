/** The kinds of component, as /runnel-api names them. */
export type Kind =
  | "group"
  | "processor"
  | "input port"
  | "output port"
  | "funnel"
  | "label"
  | "connection"
  | "service"
  | "remote group"
  | "parameter context";

/** Names a component. */
export interface Ref {
  kind: Kind;
  id: string;
}

/** "org.apache.nifi.processors.standard.GetFile" gives "GetFile". */
export function shortType(type: string): string {
  return type.slice(type.lastIndexOf(".") + 1);
}

/** A component's name. One that has none, such as a funnel, goes by its kind. */
export function nameOf({ name, kind }: { name?: string; kind: string }): string {
  return name || kind.replace(/^./, (first) => first.toUpperCase());
}
