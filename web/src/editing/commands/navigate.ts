import { IconArrowDownToArc, IconArrowUpToArc, IconFocusCentered, IconSelectAll } from "@tabler/icons-react";
import { call } from "../../api/client";
import { nameOf } from "../../api/kinds";
import type { Link, LinkEnd } from "../../api/schema";
import { select, useCanvas } from "../../canvas/store";
import { choose } from "../../ui/ChoiceDialog";
import { go, links } from "../../ui/location";
import { note } from "../notes";
import { type CanvasCommand, inSection, on, type Scene, type Subject } from "../scene";

function show(groupId: string, id: string): void {
  const { drawing, view } = useCanvas.getState();
  if (drawing?.id === groupId) {
    select([id]);
    view?.fit([id]);
  } else {
    go(links.selection(groupId, id));
  }
}

/** Goes to an end of a connection, inside its group if it is a port of one. */
function goToEnd({ drawing }: Scene, { id, shapeId, kind }: LinkEnd): void {
  if (id !== shapeId && !kind.startsWith("remote")) show(shapeId, id);
  else show(drawing.id, shapeId);
}

/** Lists the connections to or from a subject. Those of a port's outer side, and of the group on show, are in the parent. */
async function listConnections(scene: Scene, subject: Subject, side: "Upstream" | "Downstream"): Promise<void> {
  const outside = subject === scene.group || subject.kind === (side === "Upstream" ? "input port" : "output port");
  const { parentId } = scene;
  const drawing =
    outside && parentId ? await call("GET /runnel-api/process-groups/{id}/drawing", { id: parentId }) : scene.drawing;
  const ends = ({ source, destination }: Link): [near: LinkEnd, far: LinkEnd] =>
    side === "Upstream" ? [destination, source] : [source, destination];
  const shapes = new Map(drawing.shapes.map((shape) => [shape.id, shape]));
  const choices = drawing.links.flatMap((link) => {
    const [near, far] = ends(link);
    if (near.id !== subject.id && near.shapeId !== subject.id) return [];
    const title = [nameOf(shapes.get(far.shapeId) ?? far), far.port].filter(Boolean).join(" › ");
    return { id: link.id, title, detail: link.name || link.relationships?.join(", ") };
  });
  if (choices.length === 0) return note(`${subject.name} has no ${side.toLowerCase()} connections.`);
  const chosen = await choose({ title: `${side} connections`, subtitle: subject.name, choices });
  if (chosen) show(drawing.id, chosen);
}

export function navigateCommands(scene: Scene): CanvasCommand[] {
  const { link, shape, ids, drawing, subject, parentId } = scene;
  const connectable = (shape ? shape.kind !== "label" : ids.length === 0 && parentId !== undefined) && subject;
  const everything = () => select([...drawing.shapes, ...drawing.links].map(({ id }) => id));
  return inSection("Navigate", [
    { id: "source", title: "Go to source", icon: IconArrowUpToArc, ...on(link, ({ source }) => goToEnd(scene, source)) },
    {
      id: "destination",
      title: "Go to destination",
      icon: IconArrowDownToArc,
      ...on(link, ({ destination }) => goToEnd(scene, destination)),
    },
    {
      id: "upstream",
      title: "Upstream connections",
      icon: IconArrowUpToArc,
      menu: "Navigate",
      keys: ["["],
      ...on(connectable, (subject) => listConnections(scene, subject, "Upstream")),
    },
    {
      id: "downstream",
      title: "Downstream connections",
      icon: IconArrowDownToArc,
      menu: "Navigate",
      keys: ["]"],
      ...on(connectable, (subject) => listConnections(scene, subject, "Downstream")),
    },
    {
      id: "centre",
      title: "Centre in view",
      icon: IconFocusCentered,
      menu: "Navigate",
      ...on(ids.length > 0, () => useCanvas.getState().view?.fit(ids)),
    },
    {
      id: "all",
      title: "Select all",
      icon: IconSelectAll,
      keys: ["mod+A"],
      menu: ids.length > 0 ? false : undefined,
      ...on(drawing.shapes.length > 0, everything),
    },
    { id: "none", title: "Select nothing", keys: ["Escape"], menu: false, ...on(ids.length > 0, () => select([])) },
  ]);
}
