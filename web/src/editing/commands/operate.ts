import { IconEraser, IconPlayerPlay, IconPlayerStop } from "@tabler/icons-react";
import { call } from "../../api/client";
import { open } from "../../dialogs";
import { type CanvasCommand, inSection, on, type Scene, subjectOf } from "../scene";

export function operateCommands(scene: Scene): CanvasCommand[] {
  const ids = scene.subjects.filter(({ kind }) => /processor|port|^group/.test(kind)).map(({ id }) => id);
  const body = ids.length > 0 && { ids };
  return inSection("Operate", [
    { id: "start", title: "Start", icon: IconPlayerPlay, ...on(body, (body) => call("POST /runnel-api/start", { body })) },
    { id: "stop", title: "Stop", icon: IconPlayerStop, ...on(body, (body) => call("POST /runnel-api/stop", { body })) },
    {
      id: "empty",
      title: scene.link ? "Empty queue" : "Empty all queues",
      icon: IconEraser,
      ...on(subjectOf(scene, "connection", "group"), ({ kind, id, name }) => open.emptyQueues({ kind, id, name })),
    },
  ]);
}
