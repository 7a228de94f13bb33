import { Select } from "@mantine/core";
import { type ReactNode, useMemo } from "react";
import { call } from "../api/client";
import { useRead } from "../api/reads";
import type { Closable } from "../ui/dialogs";
import { Failure } from "../ui/Failure";
import { Opening } from "../ui/Opening";
import { Field } from "./Field";
import { connectionFields, connectionLabels, connectionRequest, QueueSettings } from "./QueueSettings";
import { noRelationship, Relationships } from "./Relationships";
import { destinationsIn, waysOut } from "./routes";
import { SettingsDialog } from "./SettingsDialog";
import classes from "./settings.module.css";

export function ConnectionDialog({ id, onClose }: { id: string } & Closable): ReactNode {
  const read = useRead("GET /nifi-api/connections/{id}", { id });
  const { source, destination, parentGroupId = "" } = read.data?.component ?? {};
  const fromProcessor = source?.type === "PROCESSOR";
  const drawing = useRead(
    "GET /runnel-api/process-groups/{id}/drawing",
    { id: parentGroupId },
    { enabled: parentGroupId !== "" },
  );
  const processor = useRead("GET /nifi-api/processors/{id}", { id: source?.id ?? "" }, { enabled: fromProcessor });
  const ways = useMemo(() => waysOut(processor.data, drawing.data, id), [processor.data, drawing.data, id]);
  const destinations = useMemo(() => {
    const all = destinationsIn(drawing.data, source?.id);
    const unlisted = destination && !all.some(({ value }) => value === destination.id);
    return unlisted ? [{ value: destination.id, label: destination.name ?? destination.id }, ...all] : all;
  }, [drawing.data, source?.id, destination]);
  // A read that has failed once must not take the form away when it is tried again.
  if ([drawing, processor].some((each) => each.isLoading && !each.isFetched)) return <Opening onClose={onClose} />;
  return (
    <SettingsDialog
      noun="connection"
      size="large"
      subtitle={<span className="user-text">{`${source?.name} → ${destination?.name}`}</span>}
      read={read}
      fieldsOf={connectionFields}
      labels={connectionLabels}
      textOf={(field, value) => (field === "destination" ? destinations.find((each) => each.value === value)?.label : undefined)}
      lack={(values) => (fromProcessor && values.selectedRelationships.length === 0 ? noRelationship : undefined)}
      save={({ changes, revision }, query) =>
        call("PUT /runnel-api/connections/{id}", { id, query, body: { revision, component: connectionRequest(changes) } })
      }
      onClose={onClose}
    >
      {(form) => (
        <div className={classes.columns}>
          <div className={classes.column}>
            <Field form={form} field="name" placeholder="Optional" data-autofocus />
            {!read.error && <Failure error={drawing.error ?? processor.error} />}
            {fromProcessor && <Relationships form={form} ways={ways} />}
            <Select
              label={form.labels.destination}
              description="What is queued goes along to a new destination."
              inputWrapperOrder={["label", "input", "description"]}
              searchable
              limit={200}
              nothingFoundMessage="Nothing in this group has that name."
              data={destinations}
              value={form.values.destination}
              onChange={(value) => value && form.set("destination", value)}
            />
          </div>
          <QueueSettings form={form} />
        </div>
      )}
    </SettingsDialog>
  );
}
