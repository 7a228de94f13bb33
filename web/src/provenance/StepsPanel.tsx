import { Button, Group, UnstyledButton } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { SidePanel } from "../ui/Beside";
import { type Column, DataTable } from "../ui/DataTable";
import { FilterInput, matcherOf } from "../ui/FilterInput";
import { formatTime, plural } from "../ui/format";
import { links } from "../ui/location";
import { EventType } from "./EventType";
import type { Box } from "./fold";
import type { Step } from "./lineage";

type Pick = (step: Step) => void;

function Steps({ steps, columns, onPick }: { steps: Step[]; columns: Column<Step>[]; onPick: Pick }): ReactNode {
  const time: Column<Step> = {
    title: "Time",
    width: 206,
    value: (step) => step.moment,
    cell: (step) => (
      <UnstyledButton fz="inherit" style={{ fontVariantNumeric: "tabular-nums" }} onClick={() => onPick(step)}>
        {formatTime(step.millis, true)}
      </UnstyledButton>
    ),
  };
  return (
    <DataTable
      label="Steps"
      rows={steps}
      columns={[time, ...columns]}
      rowKey={(step) => step.id}
      onRowClick={onPick}
      empty="No step matches."
    />
  );
}

const whatAndWhere: Column<Step>[] = [
  { title: "Type", width: 180, cell: (step) => <EventType type={step.type} /> },
  { title: "Component", width: 100, value: (step) => step.componentName },
];
const whose: Column<Step>[] = [{ title: "FlowFile UUID", value: (step) => step.uuid }];

/** Lists a FlowFile's events. `isSubject` says that the lineage on show is this FlowFile's. */
export function LifePanel({
  uuid,
  life,
  isSubject,
  onPick,
}: {
  uuid: string;
  life: Step[];
  isSubject: boolean;
  onPick: Pick;
}): ReactNode {
  return (
    <SidePanel label="FlowFile" title="FlowFile" subtitle={uuid}>
      <Group gap="xs">
        {!isSubject && (
          <Button component="a" variant="default" size="xs" href={links.lineage(uuid)}>
            Show its own lineage
          </Button>
        )}
        <Button component="a" variant="default" size="xs" href={links.provenance({ flowFileUuid: uuid })}>
          Search its events
        </Button>
      </Group>
      <Steps steps={life.filter(({ type }) => type !== "FLOWFILE")} columns={whatAndWhere} onPick={onPick} />
    </SidePanel>
  );
}

/** Lists what is folded into a box. */
export function FoldPanel({ box, onPick, onClose }: { box: Box; onPick: Pick; onClose: () => void }): ReactNode {
  const [search, setSearch] = useState("");
  const { kind, steps } = box;
  const noun = kind === "run" ? "step" : steps[0].type === "FLOWFILE" ? "FlowFile" : `${steps[0].type} event`;
  return (
    <SidePanel label="Folded steps" title={plural(steps.length, noun)} subtitle="Choose one to draw it apart." onClose={onClose}>
      {kind === "siblings" && <FilterInput placeholder="Find a FlowFile UUID" flex="none" value={search} onChange={setSearch} />}
      <Steps
        steps={steps.filter(({ uuid }) => matcherOf(search)(uuid))}
        columns={kind === "run" ? whatAndWhere : whose}
        onPick={onPick}
      />
    </SidePanel>
  );
}
