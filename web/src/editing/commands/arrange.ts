import {
  IconFolderDown,
  IconFolderPlus,
  IconFolderUp,
  IconLayoutAlignBottom,
  IconLayoutAlignCenter,
  IconLayoutAlignLeft,
  IconLayoutAlignMiddle,
  IconLayoutAlignRight,
  IconLayoutAlignTop,
  IconLayoutDistributeHorizontal,
  IconLayoutDistributeVertical,
  IconPalette,
  IconSitemap,
  IconStackFront,
} from "@tabler/icons-react";
import type { Position } from "../../api/schema";
import { layOut } from "../../canvas/layout";
import { gridStep, moving } from "../../canvas/moves";
import { type Placed, useCanvas } from "../../canvas/store";
import type { Command } from "../../commands/registry";
import { choicesOf, choose } from "../../ui/ChoiceDialog";
import { lazyDialog } from "../../ui/dialogs";
import { type Axis, aligned, distributed } from "../geometry";
import { groupSelection, moveToGroup } from "../grouping";
import { nudge } from "../nudging";
import { savePlacements } from "../placing";
import { type CanvasCommand, inSection, on, type Scene } from "../scene";

const askColour = lazyDialog(async () => (await import("../ColourDialog")).ColourDialog);

type Partly = Omit<CanvasCommand, "section">;

const alignments: [title: string, icon: Command["icon"], axis: Axis, share: number][] = [
  ["Align left", IconLayoutAlignLeft, "x", 0],
  ["Align centres", IconLayoutAlignCenter, "x", 0.5],
  ["Align right", IconLayoutAlignRight, "x", 1],
  ["Align top", IconLayoutAlignTop, "y", 0],
  ["Align middles", IconLayoutAlignMiddle, "y", 0.5],
  ["Align bottom", IconLayoutAlignBottom, "y", 1],
];

const distributions: [title: string, icon: Command["icon"], axis: Axis][] = [
  ["Distribute horizontally", IconLayoutDistributeVertical, "x"],
  ["Distribute vertically", IconLayoutDistributeHorizontal, "y"],
];

const directions = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] } as const;

function alignCommands({ shapes }: Scene): Partly[] {
  const move = (positionOf: (shape: Placed) => Position) =>
    savePlacements(moving(shapes, positionOf, useCanvas.getState().links.values()));
  return [
    ...alignments.map(([title, icon, axis, share]) => ({
      title,
      icon,
      ...on(shapes.length > 1, () => move(aligned(shapes, axis, share))),
    })),
    ...distributions.map(([title, icon, axis]) => ({
      title,
      icon,
      ...on(shapes.length > 2, () => move(distributed(shapes, axis))),
    })),
  ].map((command) => ({ ...command, id: command.title, menu: "Align" }));
}

function nudgeCommands({ shapes }: Scene): Partly[] {
  return Object.entries(directions).map(([name, [x, y]]) => ({
    id: `nudge ${name}`,
    title: `Nudge ${name.toLowerCase()}`,
    keys: [`Arrow${name}`],
    menu: false,
    ...on(shapes.length > 0, () => nudge({ x: x * gridStep, y: y * gridStep })),
  }));
}

/** Labels stay where they are, since nothing says what they belong to. */
async function layOutAutomatically({ ids, shapes, drawing }: Scene): Promise<void> {
  const { shapes: all, view } = useCanvas.getState();
  const laid = (ids.length > 0 ? shapes : [...all.values()]).filter(({ kind }) => kind !== "label");
  await savePlacements(await layOut(laid, drawing.links));
  view?.fit(laid.map(({ id }) => id));
}

function bringToFront({ drawing }: Scene, ids: string[]): Promise<void> {
  const top = [...drawing.shapes, ...drawing.links].reduce((most, { zIndex = 0 }) => Math.max(most, zIndex), 0);
  return savePlacements(ids.map((id) => ({ id, zIndex: top + 1 })));
}

async function moveIntoChosen(ids: string[], groups: Placed[]): Promise<void> {
  const groupId = await choose({ title: "Move into group", choices: choicesOf(groups) });
  if (groupId) await moveToGroup(ids, groupId);
}

export function arrangeCommands(scene: Scene): CanvasCommand[] {
  const { shapes, links, ids, drawing, parentId, locked } = scene;
  const shapeIds = shapes.map(({ id }) => id);
  const colourable = shapes.filter(({ kind }) => kind === "processor" || kind === "label");
  const stackable = [...links, ...shapes.filter(({ kind }) => kind === "label")].map(({ id }) => id);
  const { shapes: all, selection } = useCanvas.getState();
  const beside = [...all.values()].filter(({ id, kind }) => kind === "group" && !selection.has(id));
  const any = shapes.length > 0;
  const commands: Partly[] = [
    ...alignCommands(scene),
    {
      id: "layout",
      title: "Lay out automatically",
      icon: IconSitemap,
      keys: ["shift+L"],
      ...on((ids.length === 0 ? drawing.shapes : shapes).length > 1 && scene, layOutAutomatically),
    },
    {
      id: "colour",
      title: "Change colour",
      icon: IconPalette,
      ...on(colourable.length > 0 && colourable, (shapes) => askColour({ shapes })),
    },
    {
      id: "front",
      title: "Bring to front",
      icon: IconStackFront,
      ...on(stackable.length > 0 && stackable.length === ids.length, () => bringToFront(scene, stackable)),
    },
    { id: "group", title: "Group", icon: IconFolderPlus, keys: ["mod+G"], ...on(any && scene, groupSelection) },
    {
      id: "move-in",
      title: "Move into group…",
      icon: IconFolderDown,
      ...on(any && beside.length > 0, () => moveIntoChosen(shapeIds, beside)),
    },
    {
      id: "move-out",
      title: "Move to parent group",
      icon: IconFolderUp,
      keys: ["mod+shift+G"],
      ...on(any && parentId, (id) => moveToGroup(shapeIds, id)),
    },
    ...nudgeCommands(scene),
  ];
  return inSection(
    "Arrange",
    commands.map((command) => ({ ...command, disabled: locked })),
  );
}
