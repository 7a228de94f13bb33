import {
  IconBook,
  IconChartLine,
  IconDatabase,
  IconHash,
  IconHistory,
  IconMessageExclamation,
  IconPlug,
  IconTimeline,
} from "@tabler/icons-react";
import { open } from "../../dialogs";
import { go, links } from "../../ui/location";
import { type CanvasCommand, inSection, on, type Scene, subjectOf } from "../scene";

export function inspectCommands(scene: Scene): CanvasCommand[] {
  const { shape, drawing } = scene;
  const group = subjectOf(scene, "group");
  const processor = subjectOf(scene, "processor");
  const ports = ["input port", "output port"] as const;
  return inSection("Inspect", [
    {
      id: "services",
      title: "Controller services",
      icon: IconPlug,
      ...on(group, ({ id }) => go(links.services(id))),
    },
    {
      id: "parameters",
      title: "Parameters",
      icon: IconHash,
      ...on(group?.id === drawing.id, () => go(links.parameters(drawing.parameterContext?.id))),
    },
    {
      id: "provenance",
      title: "View data provenance",
      icon: IconTimeline,
      ...on(subjectOf(scene, "processor", "connection", ...ports), ({ id }) => go(links.provenance({ componentId: id }))),
    },
    {
      id: "status-history",
      title: "View status history",
      icon: IconChartLine,
      ...on(subjectOf(scene, "processor", "connection", "group"), ({ kind, id, name }) =>
        open.statusHistory({ of: { kind, id }, name }),
      ),
    },
    {
      id: "state",
      title: "View state",
      icon: IconDatabase,
      ...on(!shape?.missing && processor, ({ kind, id, name }) => open.state({ kind, id, name })),
    },
    {
      id: "bulletins",
      title: "View bulletins",
      icon: IconMessageExclamation,
      ...on(subjectOf(scene, "processor", "group", ...ports), ({ id }) =>
        go(links.bulletins(group ? { groupId: id } : { sourceId: id })),
      ),
    },
    {
      id: "history",
      title: "View change history",
      icon: IconHistory,
      ...on(!scene.subject?.hidden && scene.subject, ({ id }) => go(links.history({ sourceId: id }))),
    },
    {
      id: "documentation",
      title: "View documentation",
      icon: IconBook,
      ...on(processor && !shape?.missing && shape?.type, (type) => go(links.documentation(type))),
    },
  ]);
}
