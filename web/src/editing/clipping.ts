import type { CopyResponseEntity, Dimensions, Position } from "../api/schema";
import { type Box, boundsOf, moved, offset } from "../canvas/geometry";
import { sizeOf } from "../canvas/sizes";

/** NiFi's clipboard JSON. It may come from any server, or be anybody's text. */
export type Clipping = Partial<CopyResponseEntity>;

/** The list that holds each kind, in a clipping and in the requests and replies about one. */
export const listsByKind = {
  processor: "processors",
  group: "processGroups",
  "remote group": "remoteProcessGroups",
  "input port": "inputPorts",
  "output port": "outputPorts",
  funnel: "funnels",
  label: "labels",
  connection: "connections",
} as const;

type Member = { position?: unknown; bends?: unknown } & Partial<Dimensions>;

function isPoint(value: unknown): value is Position {
  const { x, y } = (value ?? {}) as Partial<Position>;
  return Number.isFinite(x) && Number.isFinite(y);
}

function membersOf(clipping: Clipping): { kind: string; member: Member }[] {
  return Object.entries(listsByKind).flatMap(([kind, name]) => {
    const list: unknown = clipping[name];
    return Array.isArray(list) ? list.filter((member) => member instanceof Object).map((member) => ({ kind, member })) : [];
  });
}

/** The components in a text, if it has any. The server judges the rest. */
export function parseClipping(text: string): Clipping | undefined {
  try {
    const parsed: Clipping = JSON.parse(text);
    return membersOf(parsed).length > 0 ? parsed : undefined;
  } catch {
    return undefined;
  }
}

export function boundsOfClipping(clipping: Clipping): Box {
  return boundsOf(
    membersOf(clipping).flatMap(({ kind, member: { position, width, height } }) => {
      const size = { width: Number(width), height: Number(height) };
      return kind !== "connection" && isPoint(position) ? { x: position.x, y: position.y, ...sizeOf({ kind, size }) } : [];
    }),
  );
}

/** A copy of a clipping with the top left corner of its shapes at a point. */
export function clippingAt(clipping: Clipping, corner: Position): Clipping {
  const by = offset(boundsOfClipping(clipping), corner);
  const shift = (point: unknown) => (isPoint(point) ? moved(point, by) : point);
  const copy = structuredClone(clipping);
  for (const { member } of membersOf(copy)) {
    member.position = shift(member.position);
    if (Array.isArray(member.bends)) member.bends = member.bends.map(shift);
  }
  return copy;
}
