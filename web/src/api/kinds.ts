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
