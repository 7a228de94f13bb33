import { shortType } from "../api/kinds";
import type { Drawing, ProcessorEntity, Shape } from "../api/schema";

/** A relationship of a connection's source, and where it goes apart from that connection. */
export interface Way {
  name: string;
  description?: string;
  /** The names of the shapes that it leads to. */
  leadsTo: string[];
  terminated: boolean;
}

export function nameOfShape(shape: Shape | undefined): string {
  return shape?.name || (shape?.kind === "funnel" ? "Funnel" : shortType(shape?.type ?? "Unnamed"));
}

export function waysOut(processor: ProcessorEntity | undefined, drawing: Drawing | undefined, except?: string): Way[] {
  const others = drawing?.links.filter((link) => link.source.id === processor?.id && link.id !== except) ?? [];
  const shapes = new Map(drawing?.shapes.map((shape) => [shape.id, shape]));
  return (processor?.component?.relationships ?? []).map(({ name, description, autoTerminate }) => ({
    name,
    description,
    terminated: autoTerminate,
    leadsTo: others
      .filter((link) => link.relationships?.includes(name))
      .map((link) => nameOfShape(shapes.get(link.destination.shapeId))),
  }));
}

const mainWay = /^(success|merged|matched|splits?|response)$/i;
const wayBack = /^(failure|retry)$/i;

/** The relationship that a new connection most likely is for, or none if that is anyone's guess. */
export function likelyWays(ways: Way[], loops: boolean): string[] {
  const unconnected = ways.filter((way) => way.leadsTo.length === 0);
  const guesses = [
    ways,
    unconnected.filter((way) => (loops ? wayBack : mainWay).test(way.name)),
    unconnected.filter((way) => !way.terminated),
  ];
  return guesses.find((guess) => guess.length === 1)?.map((way) => way.name) ?? [];
}

/** All that a connection of a group can lead to. */
export function destinationsIn(drawing: Drawing | undefined, sourceId?: string): { value: string; label: string }[] {
  return (drawing?.shapes ?? [])
    .flatMap((shape) => {
      const takesInput =
        (shape.kind === "processor" && !shape.takesNoInput) ||
        (shape.kind === "funnel" && shape.id !== sourceId) ||
        shape.kind === "output port";
      if (takesInput) return [{ value: shape.id, label: nameOfShape(shape) }];
      return (shape.inputs ?? []).map((port) => ({ value: port.id, label: `${nameOfShape(shape)} › ${port.port}` }));
    })
    .sort((a, b) => a.label.localeCompare(b.label))
    .map((each, at, all) => {
      const hasNamesake = all[at - 1]?.label === each.label || all[at + 1]?.label === each.label;
      return hasNamesake ? { ...each, label: `${each.label} (${each.value.slice(0, 8)})` } : each;
    });
}
