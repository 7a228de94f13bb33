import {
  IconArrowRightCircle,
  IconCpu,
  IconFileImport,
  IconFilter,
  IconFolder,
  IconLogin2,
  IconLogout,
  IconRowInsertBottom,
  IconTypography,
} from "@tabler/icons-react";
import { nameOf } from "../../api/kinds";
import type { Link } from "../../api/schema";
import { centreOf, midpoint } from "../../canvas/geometry";
import { type Placed, useCanvas } from "../../canvas/store";
import type { Command } from "../../commands/registry";
import { choicesOf, choose } from "../../ui/ChoiceDialog";
import { type Addable, addShape, insertNewProcessor } from "../adding";
import { pickFiles } from "../files";
import { boxOf } from "../geometry";
import { connect, retarget } from "../gestures";
import { type CanvasCommand, inSection, on, type Scene } from "../scene";

/** What the toolbar adds, in NiFi's order. */
export const tools: { kind: Addable; icon: Command["icon"]; key: string }[] = [
  { kind: "processor", icon: IconCpu, key: "P" },
  { kind: "input port", icon: IconLogin2, key: "I" },
  { kind: "output port", icon: IconLogout, key: "O" },
  { kind: "group", icon: IconFolder, key: "G" },
  { kind: "funnel", icon: IconFilter, key: "U" },
  { kind: "label", icon: IconTypography, key: "L" },
];

function canBeSource({ kind, outputs, relationships }: Placed): boolean {
  return kind === "funnel" || kind === "input port" || Boolean(outputs?.length || relationships?.length);
}

function chooseDestination(title: string, subtitle: string, sourceId: string): Promise<string | undefined> {
  const takers = [...useCanvas.getState().shapes.values()].filter(({ id, kind, takesNoInput, inputs }) => {
    if (kind === "processor") return !takesNoInput;
    return kind === "funnel" ? id !== sourceId : kind === "output port" || Boolean(inputs?.length);
  });
  return choose({ title, subtitle, choices: choicesOf(takers), empty: "Nothing in this group takes input." });
}

async function connectFrom(shape: Placed): Promise<void> {
  const to = await chooseDestination("Connect to", `From ${nameOf(shape)}`, shape.id);
  if (to) await connect(shape.id, to);
}

async function reroute({ id, source }: Link): Promise<void> {
  const to = await chooseDestination("Reroute to", "The queue goes along", source.id);
  if (to) await retarget(id, to);
}

function insertInto({ id, source, destination }: Link): Promise<void> {
  const [from, to] = [source, destination].map(({ shapeId }) => useCanvas.getState().shapes.get(shapeId));
  const between = from && to && midpoint(centreOf(boxOf(from)), centreOf(boxOf(to)));
  return insertNewProcessor(id, between);
}

export function addCommands({ drawing, ids, shape, link, spot, locked }: Scene): CanvasCommand[] {
  const menu = ids.length === 0 && "Add";
  const disabled = drawing.readOnly;
  return inSection("Build", [
    ...tools.map(({ kind, icon, key }) => ({
      id: `add ${kind}`,
      title: `Add ${kind}`,
      icon,
      keys: [key],
      menu,
      disabled,
      ...on(true, () => addShape(kind, spot)),
    })),
    { id: "import", title: "Import flow file", icon: IconFileImport, menu, disabled, ...on(true, () => pickFiles(spot)) },
    {
      id: "connect",
      title: "Connect to…",
      icon: IconArrowRightCircle,
      keys: ["C"],
      disabled: disabled || locked,
      ...on(shape && canBeSource(shape) && shape, connectFrom),
    },
    { id: "reroute", title: "Reroute to…", icon: IconArrowRightCircle, keys: ["C"], disabled: locked, ...on(link, reroute) },
    {
      id: "insert",
      title: "Insert processor",
      icon: IconRowInsertBottom,
      keys: ["shift+P"],
      disabled: disabled || locked,
      ...on(link, insertInto),
    },
  ]);
}
