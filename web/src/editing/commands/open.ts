import {
  IconArrowBarToRight,
  IconArrowBarUp,
  IconBraces,
  IconEye,
  IconList,
  IconSettings,
  IconWaveSine,
} from "@tabler/icons-react";
import { open } from "../../dialogs";
import { go, links } from "../../ui/location";
import { type CanvasCommand, inSection, on, type Scene, type Subject, subjectOf } from "../scene";

function configure({ kind, id }: Subject): unknown {
  switch (kind) {
    case "input port":
    case "output port":
      return open.port({ id, kind });
    case "processor":
    case "connection":
    case "group":
    case "label":
      return open[kind]({ id });
  }
}

/** The command of a double click, and of Enter. */
export function mainCommandId({ shape }: Scene): string {
  return shape?.kind === "group" ? "enter" : "configure";
}

export function openCommands(scene: Scene): CanvasCommand[] {
  const { shape, parentId, drawing, ids } = scene;
  const connection = subjectOf(scene, "connection");
  const configurable = subjectOf(scene, "processor", "connection", "group", "label", "input port", "output port");
  const enters = mainCommandId(scene) === "enter";
  return inSection("Open", [
    {
      id: "enter",
      title: "Enter group",
      icon: IconArrowBarToRight,
      keys: ["Enter"],
      ...on(enters && shape, ({ id }) => go(links.group(id))),
    },
    {
      id: "configure",
      title: "Configure",
      icon: IconSettings,
      keys: enters || ids.length === 0 ? undefined : ["Enter"],
      ...on(configurable, configure),
    },
    {
      id: "leave",
      title: "Leave group",
      icon: IconArrowBarUp,
      keys: ["Escape"],
      ...on(ids.length === 0 && parentId, (id) => go(links.selection(id, drawing.id))),
    },
    {
      id: "preview",
      title: "Preview",
      icon: IconEye,
      keys: ["V"],
      ...on(!shape?.missing && subjectOf(scene, "processor"), ({ id }) => open.processor({ id, tab: "preview" })),
    },
    {
      id: "advanced",
      title: "Advanced",
      icon: IconBraces,
      ...on(!shape?.missing && /\bJoltTransform\w+$/.test(shape?.type ?? "") && subjectOf(scene, "processor"), ({ id }) =>
        open.processor({ id, tab: "advanced" }),
      ),
    },
    { id: "queue", title: "List queue", icon: IconList, keys: ["Q"], ...on(connection, ({ id }) => go(links.queue(id))) },
    { id: "tap", title: "Tap", icon: IconWaveSine, keys: ["T"], ...on(connection, ({ id, name }) => open.tap({ id, name })) },
  ]);
}
