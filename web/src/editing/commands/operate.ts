import {
  IconBolt,
  IconBoltOff,
  IconEraser,
  IconHandStop,
  IconNoteOff,
  IconPlayerPlay,
  IconPlayerSkipForward,
  IconPlayerStop,
  IconPlugConnected,
  IconPlugOff,
  IconRepeat,
} from "@tabler/icons-react";
import { call } from "../../api/client";
import type { Placed } from "../../canvas/store";
import { open } from "../../dialogs";
import { clearBulletins, replayLastEvent, runOnce, schedule, start, switchServices } from "../running";
import { type CanvasCommand, inSection, on, type Scene, subjectOf } from "../scene";

/** The selected groups and those of the other shapes that pass a test, or the group on show if nothing is selected. */
function idsWhere({ ids, shapes, group }: Scene, test: (shape: Placed) => boolean): string[] | undefined {
  const passing = ids.length === 0 ? [group] : shapes.filter((shape) => shape.kind === "group" || test(shape));
  return passing.length > 0 ? passing.map(({ id }) => id) : undefined;
}

/** An invalid processor may be started, and waits to be mended. A port may not. */
function canStart({ kind, state, problems }: Placed): boolean {
  return state === "ENABLED" && (kind === "processor" || !problems);
}

// The right to operate is apart from the right to change, so the server decides on these for what is read-only.
function scheduleCommands(scene: Scene): Omit<CanvasCommand, "section">[] {
  const all = scene.ids.length === 0 ? " all" : "";
  // One stray key must not start or stop a whole flow.
  const keys = (key: string) => (scene.ids.length > 0 ? [key] : undefined);
  const inState = (wanted: string) => idsWhere(scene, ({ state }) => state === wanted);
  const stopped = scene.shape?.kind === "processor" && scene.shape.state === "ENABLED" && scene.shape;
  const alone = scene.ids.length === 0 || !scene.drawing.stateless; // members of a stateless group run only together
  return [
    {
      id: "start",
      title: `Start${all}`,
      icon: IconPlayerPlay,
      keys: keys("S"),
      ...on(alone && idsWhere(scene, canStart), start),
    },
    {
      id: "stop",
      title: `Stop${all}`,
      icon: IconPlayerStop,
      keys: keys("shift+S"),
      ...on(alone && inState("RUNNING"), (ids) => schedule("stop", ids)),
    },
    { id: "once", title: "Run once", icon: IconPlayerSkipForward, keys: ["R"], ...on(alone && stopped, runOnce) },
    {
      id: "terminate",
      title: "Terminate",
      icon: IconHandStop,
      ...on(scene.busy && stopped, ({ id }) => call("DELETE /nifi-api/processors/{id}/threads", { id })),
    },
    { id: "enable", title: `Enable${all}`, icon: IconBolt, ...on(inState("DISABLED"), (ids) => schedule("enable", ids)) },
    { id: "disable", title: `Disable${all}`, icon: IconBoltOff, ...on(inState("ENABLED"), (ids) => schedule("disable", ids)) },
  ];
}

export function operateCommands(scene: Scene): CanvasCommand[] {
  const { shape, link, drawing, locked } = scene;
  const group = subjectOf(scene, "group");
  return inSection("Operate", [
    ...scheduleCommands(scene),
    {
      id: "enable-services",
      title: "Enable all controller services",
      icon: IconPlugConnected,
      ...on(group, ({ id }) => switchServices(id, "ENABLED")),
    },
    {
      id: "disable-services",
      title: "Disable all controller services",
      icon: IconPlugOff,
      ...on(group, ({ id }) => switchServices(id, "DISABLED")),
    },
    {
      id: "replay",
      title: "Replay last event",
      icon: IconRepeat,
      ...on(shape?.kind === "processor" && !shape.takesNoInput && shape, replayLastEvent),
    },
    {
      id: "clear-bulletins",
      title: "Clear bulletins",
      icon: IconNoteOff,
      disabled: locked,
      ...on(scene.hasBulletins && scene.subject, ({ id }) => (group ? clearBulletins(id) : clearBulletins(drawing.id, id))),
    },
    {
      id: "empty",
      title: link ? "Empty queue" : "Empty all queues",
      icon: IconEraser,
      ...on(subjectOf(scene, "connection", "group"), ({ kind, id, name }) => open.emptyQueues({ kind, id, name })),
    },
  ]);
}
