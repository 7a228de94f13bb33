import { call } from "../api/client";
import type { Insertion, Position } from "../api/schema";
import { sizeOf } from "../canvas/sizes";
import { useCanvas } from "../canvas/store";
import { open } from "../dialogs";
import { likelyWays } from "../settings/routes";
import { choose } from "../ui/ChoiceDialog";
import { reportResumption } from "../ui/liveChange";
import { editUnlessHalting } from "./edit";
import { roomIn } from "./geometry";
import { note } from "./notes";
import { showAdded } from "./placing";

/** Puts a processor into a connection. It asks which of its relationships leads on only if that is unclear. */
export async function insertProcessor(
  linkId: string,
  processor: Pick<Insertion, "processorId" | "type"> & { position: Position },
  names: string[],
): Promise<void> {
  if (names.length === 0) throw new Error("That processor has no relationship that could lead on.");
  const [likely] = likelyWays(
    names.map((name) => ({ name, leadsTo: [], terminated: false })),
    false,
  );
  const choices = names.map((name) => ({ id: name, title: name }));
  const onward = likely ?? (await choose({ title: "Which relationship leads on?", choices }));
  if (!onward) return;
  const { shapes, links } = useCanvas.getState();
  const link = links.get(linkId);
  const others = [...shapes.values()].filter(({ id }) => id !== processor.processorId);
  const room = link && roomIn(link, { ...processor.position, ...sizeOf({ kind: "processor" }) }, others, links.values());
  const body = { ...processor, ...room, relationships: [onward] };
  const change = await editUnlessHalting("Insert", (allowInvalid) =>
    call("POST /runnel-api/connections/{id}/insert", { id: linkId, query: { allowInvalid }, body }),
  );
  const id = change?.id;
  if (!id) return;
  showAdded([id]);
  const runs = change.affected.some((each) => each.id === id && each.state !== "INVALID");
  note(`Inserted, with ${onward} leading on.${runs ? "" : " Data waits in its queue until it runs."}`, {
    title: "Configure",
    run: () => open.processor({ id }),
  });
  reportResumption(change);
}
