import { Alert, Stack } from "@mantine/core";
import { type ReactNode, type Ref, useMemo, useState } from "react";
import type { ProvenanceEvent } from "../api/schema";
import { Beside } from "../ui/Beside";
import { plural } from "../ui/format";
import { go, links } from "../ui/location";
import { EventPanel } from "./EventPanel";
import { type Box, fold } from "./fold";
import { LineageGraph } from "./LineageGraph";
import { layOut, mostBoxes } from "./layout";
import { lifeOf, type Step } from "./lineage";
import { FoldPanel, LifePanel } from "./StepsPanel";
import { TimeSlider } from "./TimeSlider";

interface Props {
  uuid: string;
  steps: Step[];
  /** The id of the selected event, which is in the address. */
  event: string | undefined;
  truncated: boolean;
  drawing: Ref<SVGSVGElement>;
  expander: (event: ProvenanceEvent) => ReactNode;
  onReplayed: () => void;
}

/** The graph with its time slider, beside the details of what is selected in it. */
export function Explorer({ uuid, steps, event, truncated, drawing, expander, onReplayed }: Props): ReactNode {
  const [moment, setMoment] = useState(Infinity);
  // The FlowFile whose way is marked, and drawn apart from its siblings.
  const [followed, setFollowed] = useState(uuid);
  const [opened, setOpened] = useState<string>();
  const life = useMemo(() => lifeOf(steps, followed), [steps, followed]);
  const marked = useMemo(() => new Set(life.map(({ id }) => id)), [life]);
  const kept = useMemo(() => new Set([...marked, ...lifeOf(steps, uuid).map(({ id }) => id)]), [steps, marked, uuid]);
  const usual = useMemo(() => fold(steps, kept), [steps, kept]);
  // Most selections are on show already, and need no new layout.
  const hidden = usual.some(({ id }) => id === event) ? undefined : event;
  const boxes = useMemo(() => (hidden ? fold(steps, kept, hidden) : usual), [steps, kept, usual, hidden]);
  const layout = useMemo(() => layOut(boxes), [boxes]);
  const folded = boxes.find(({ id }) => id === opened);

  const selectEvent = (id?: string) => go(links.lineage(uuid, id), { replace: true });
  const pick = (step: Step) => {
    setOpened(undefined);
    if (step.type === "FLOWFILE" || folded?.kind === "siblings") setFollowed(step.uuid);
    if (step.moment > moment) setMoment(step.moment);
    selectEvent(step.type === "FLOWFILE" ? undefined : step.id);
  };
  const select = (box: Box) => (box.kind === "step" ? pick(box.steps[0]) : setOpened(box.id));

  return (
    <>
      {(truncated || boxes.length > mostBoxes) && (
        <Alert color="yellow" p="xs" flex="none" role="note">
          {truncated && "This lineage is cut short: it has only the nearest 10,000 FlowFiles and the oldest 50,000 events. "}
          {boxes.length > mostBoxes && `The first ${mostBoxes} of ${plural(boxes.length, "box", "boxes")} are drawn. `}
          Select a FlowFile and show its own lineage to go further.
        </Alert>
      )}
      <Beside>
        <Stack gap="xs">
          <LineageGraph
            ref={drawing}
            layout={layout}
            moment={moment}
            marked={marked}
            selected={folded?.id ?? event ?? followed}
            onSelect={select}
          />
          <TimeSlider steps={steps} moment={moment} onChange={setMoment} />
        </Stack>
        {folded ? (
          <FoldPanel key={folded.id} box={folded} onPick={pick} onClose={() => setOpened(undefined)} />
        ) : event ? (
          <EventPanel id={event} actions={expander} onReplayed={onReplayed} onClose={() => selectEvent()} />
        ) : (
          <LifePanel uuid={followed} life={life} isSubject={followed === uuid} onPick={pick} />
        )}
      </Beside>
    </>
  );
}
