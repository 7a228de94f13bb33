import type { CanvasCommand, Scene } from "../scene";
import { addCommands } from "./add";
import { arrangeCommands } from "./arrange";
import { editCommands } from "./edit";
import { inspectCommands } from "./inspect";
import { navigateCommands } from "./navigate";
import { openCommands } from "./open";
import { operateCommands } from "./operate";

/** All that can be done on the canvas, in the order of the context menu. */
export function commandsOf(scene: Scene | undefined): CanvasCommand[] {
  const lists = [openCommands, addCommands, operateCommands, inspectCommands, navigateCommands, arrangeCommands, editCommands];
  return scene ? lists.flatMap((list) => list(scene)) : [];
}
