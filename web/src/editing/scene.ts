import { type Kind, nameOf, type Ref } from "../api/kinds";
import type { Drawing, Link, Position, Shape } from "../api/schema";
import type { Placed, useCanvas } from "../canvas/store";
import type { Command } from "../commands/registry";

/** A component that a command is about. */
export interface Subject extends Ref {
  name: string;
  hidden?: boolean;
  readOnly?: boolean;
}

/** What commands act on: the group on show, and what is selected in it. */
export interface Scene {
  drawing: Drawing;
  group: Subject;
  parentId?: string;
  shapes: Placed[];
  links: Link[];
  /** Of the selected shapes and links. */
  ids: string[];
  /** What is selected, or the group on show if nothing is. */
  subjects: Subject[];
  /** The subject, if there is just one. */
  subject?: Subject;
  /** The selected shape or link, if nothing else is selected. */
  shape?: Placed;
  link?: Link;
  /** The user may not change one of the subjects. */
  locked: boolean;
  /** Where the context menu was opened, in the flow's coordinates. */
  spot?: Position;
  /** The subject has tasks under way, or bulletins. */
  busy?: boolean;
  hasBulletins?: boolean;
}

export interface CanvasCommand extends Command {
  /** It makes sense for the selection, so the context menu lists it. */
  fits: boolean;
  /** The submenu that holds it, or false if the menu never does. */
  menu?: string | false;
}

type Canvas = Pick<ReturnType<typeof useCanvas.getState>, "drawing" | "shapes" | "links" | "selection">;

/** A connection's own name, or else its ends. */
function nameOfLink(link: Link, shapes: ReadonlyMap<string, Shape>): string {
  const ends = [link.source, link.destination].map((end) => nameOf(shapes.get(end.shapeId) ?? end));
  return link.name || ends.join(" → ");
}

export function sceneOf({ drawing, shapes: allShapes, links: allLinks, selection }: Canvas): Scene | undefined {
  if (!drawing) return undefined;
  const shapes = [...selection].flatMap((id) => allShapes.get(id) ?? []);
  const links = [...selection].flatMap((id) => allLinks.get(id) ?? []);
  const selected: Subject[] = [
    ...shapes.map((shape) => ({ ...shape, kind: shape.kind as Kind, name: nameOf(shape) })),
    ...links.map((link) => ({ ...link, kind: "connection" as const, name: nameOfLink(link, allShapes) })),
  ];
  const name = nameOf({ name: drawing.trail.at(-1)?.name, kind: "group" });
  const group: Subject = { kind: "group", id: drawing.id, name, readOnly: drawing.readOnly };
  const subjects = selected.length > 0 ? selected : [group];
  const alone = subjects.length === 1;
  return {
    drawing,
    group,
    parentId: drawing.trail.at(-2)?.id,
    shapes,
    links,
    ids: selected.map(({ id }) => id),
    subjects,
    subject: alone ? subjects[0] : undefined,
    shape: alone ? shapes[0] : undefined,
    link: alone ? links[0] : undefined,
    locked: subjects.some(({ readOnly }) => readOnly),
  };
}

/** The one subject, if it is of one of some kinds and the user may read it. */
export function subjectOf({ subject }: Scene, ...kinds: Kind[]): Subject | undefined {
  return subject && !subject.hidden && kinds.includes(subject.kind) ? subject : undefined;
}

/** Makes a command's `fits` and `run` from what it acts on, which may be missing. */
export function on<T>(target: T | undefined | false, run: (target: T) => unknown): Pick<CanvasCommand, "fits" | "run"> {
  return { fits: Boolean(target), run: () => target && run(target) };
}

export function inSection(section: string, commands: Omit<CanvasCommand, "section">[]): CanvasCommand[] {
  return commands.map((command) => ({ ...command, section, disabled: command.disabled || !command.fits }));
}
