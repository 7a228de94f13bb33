import { Button } from "@mantine/core";
import { IconBolt, IconBoltOff, IconPlayerPlay, IconPlayerStop } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { call, revision } from "../api/client";
import type { Form } from "../api/schema";
import { open } from "../dialogs";
import { disable, enable } from "../services/operate";
import type { Action } from "../ui/useAction";
import { saveDraft } from "./useApply";
import type { Editor } from "./useEditor";

const moves = {
  Start: { icon: IconPlayerPlay, appliesFirst: true },
  Stop: { icon: IconPlayerStop, appliesFirst: false },
  Enable: { icon: IconBolt, appliesFirst: true },
  Disable: { icon: IconBoltOff, appliesFirst: false },
};

export type Move = keyof typeof moves;

function movesOf({ component, meantToRun }: Form): Move[] {
  if (component.kind === "service") return [meantToRun ? "Disable" : "Enable"];
  if (meantToRun) return ["Stop"];
  return component.state === "disabled" ? ["Enable"] : ["Start", "Disable"];
}

/** Starts, stops, enables or disables. What is set going has the draft applied first, since that is what the user sees. */
export async function makeMove(editor: Editor, move: Move): Promise<unknown> {
  const { form, draft } = editor;
  const { id, kind } = form.component;
  const applied = moves[move].appliesFirst && draft.dirty ? await saveDraft(editor) : undefined;
  const newest = revision((applied?.processor ?? form).revision?.version);
  if (move === "Start" || move === "Stop") {
    return call(move === "Start" ? "POST /runnel-api/start" : "POST /runnel-api/stop", { body: { ids: [id] } });
  }
  if (kind === "processor") {
    const state = move === "Enable" ? "STOPPED" : "DISABLED";
    return call("PUT /nifi-api/processors/{id}/run-status", { id, body: { state, revision: newest } });
  }
  return move === "Enable" ? enable({ id }) : disable({ id });
}

export function RunControls({ editor: { form, draft }, moving }: { editor: Editor; moving: Action<Move> }): ReactNode {
  const { id, kind, name = "" } = form.component;
  if (draft.gone) return null;
  return (
    <>
      {form.canOperate &&
        movesOf(form).map((move, place) => {
          const { icon: Icon, appliesFirst } = moves[move];
          return (
            // By place, so that the focus stays on the button as Start becomes Stop.
            <Button
              key={place}
              variant="default"
              leftSection={<Icon size={16} />}
              onClick={() => moving.busy || moving.run(move)}
            >
              {appliesFirst && draft.dirty ? `Apply and ${move.toLowerCase()}` : move}
            </Button>
          );
        })}
      {form.declaration?.state && (
        <Button variant="default" onClick={() => open.state({ id, kind: kind === "service" ? kind : "processor", name })}>
          View state
        </Button>
      )}
    </>
  );
}
