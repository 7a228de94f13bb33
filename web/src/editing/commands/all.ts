import type { CanvasCommand, Scene } from "../scene";
import { inspectCommands } from "./inspect";
import { openCommands } from "./open";
import { operateCommands } from "./operate";

/** All that can be done on the canvas, in the order of the context menu. */
export function commandsOf(scene: Scene | undefined): CanvasCommand[] {
  return scene ? [openCommands, operateCommands, inspectCommands].flatMap((list) => list(scene)) : [];
}
