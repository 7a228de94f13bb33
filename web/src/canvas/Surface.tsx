import { type ReactNode, useEffect } from "react";
import { useRead } from "../api/reads";
import type { Position } from "../api/schema";
import { select, useCanvas } from "./store";

export interface SurfaceProps {
  groupId: string;
  /** Ids with commas between, to select and bring into sight. */
  select?: string;
  /** A double click, on what is then selected. */
  onOpen: (id: string) => void;
  /** A right click, after the selection has been set to what was clicked. The point is the window's. */
  onMenu: (at: Position) => void;
}

/** Draws a group, fills `useCanvas`, and turns gestures into edits. UNBUILT */
export function Surface({ groupId, onOpen, onMenu }: SurfaceProps): ReactNode {
  const { data: drawing } = useRead("GET /runnel-api/process-groups/{id}/drawing", { id: groupId });
  useEffect(() => {
    const shapes = new Map(drawing?.shapes.map((shape) => [shape.id, { position: { x: 0, y: 0 }, ...shape }]));
    useCanvas.setState({ drawing, shapes, links: new Map(drawing?.links.map((link) => [link.id, link])) });
  }, [drawing]);
  return [...(drawing?.shapes ?? []), ...(drawing?.links ?? [])].map(({ id, name }) => (
    <button
      type="button"
      key={id}
      data-component={id}
      onClick={() => select([id])}
      onDoubleClick={() => onOpen(id)}
      onContextMenu={(event) => {
        event.preventDefault();
        select([id]);
        onMenu({ x: event.clientX, y: event.clientY });
      }}
    >
      {name ?? id}
    </button>
  ));
}
