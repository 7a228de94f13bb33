import { create } from "zustand";
import type { Drawing, Link, Position, Shape } from "../api/schema";

/** A shape with a place: its own, or the one that the canvas found for it. */
export type Placed = Shape & { position: Position; unsaved?: boolean };

/** A connection with its bends: its own, or those that the canvas found for it. */
export type Routed = Link & { unsaved?: boolean };

/** What the surface lets commands do. Points are in the flow's coordinates. */
export interface View {
  toFlow(client: Position): Position;
  centre(): Position;
  /** Where the mouse is, if it is over the canvas. */
  pointer(): Position | undefined;
  /** The connection under a point. */
  linkAt(point: Position): string | undefined;
  /** Brings some components into sight, or all. */
  fit(ids?: string[]): void;
}

interface Canvas {
  /** The group on show. */
  drawing?: Drawing;
  /** Of the group on show, or else the one that was, for the way back from other pages. */
  lastGroupId?: string;
  shapes: ReadonlyMap<string, Placed>;
  links: ReadonlyMap<string, Routed>;
  /** Ids of shapes and links. It may name some that the drawing does not have yet. */
  selection: ReadonlySet<string>;
  /** The connection that a dragged processor would be inserted into. */
  insertion?: string;
  view?: View;
}

export const useCanvas = create<Canvas>(() => ({ shapes: new Map(), links: new Map(), selection: new Set() }));

export function select(ids: Iterable<string>): void {
  useCanvas.setState({ selection: new Set(ids) });
}
