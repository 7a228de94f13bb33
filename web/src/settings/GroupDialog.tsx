import { Button, Checkbox, Group, Select } from "@mantine/core";
import type { ReactNode } from "react";
import { call } from "../api/client";
import { contextChoices } from "../api/contexts";
import { useRead } from "../api/reads";
import type { ProcessGroupEntity } from "../api/schema";
import { open } from "../dialogs";
import type { Closable } from "../ui/dialogs";
import { Failure } from "../ui/Failure";
import { Choice, type Choices } from "./Choice";
import { Comments, Field } from "./Field";
import { type Form, wholeNumber } from "./form";
import { SettingsDialog } from "./SettingsDialog";
import classes from "./settings.module.css";

const labels = {
  name: "Name",
  parameterContext: "Parameter context",
  recursive: "Apply to all groups within",
  executionEngine: "Execution engine",
  maxConcurrentTasks: "Max concurrent tasks",
  statelessFlowTimeout: "Stateless flow timeout",
  flowfileConcurrency: "FlowFile concurrency",
  flowfileOutboundPolicy: "Outbound policy",
  defaultBackPressureObjectThreshold: "Default object threshold",
  defaultBackPressureDataSizeThreshold: "Default size threshold",
  defaultFlowFileExpiration: "Default FlowFile expiration",
  logFileSuffix: "Log file suffix",
  comments: "Comments",
};

type Fields = Omit<typeof labels, "recursive"> & { recursive: boolean };

function fieldsOf({ component: group, parameterContext }: ProcessGroupEntity): Fields {
  return {
    name: group?.name ?? "",
    parameterContext: parameterContext?.id ?? "",
    recursive: false,
    executionEngine: group?.executionEngine ?? "",
    maxConcurrentTasks: String(group?.maxConcurrentTasks ?? 1),
    statelessFlowTimeout: group?.statelessFlowTimeout ?? "",
    flowfileConcurrency: group?.flowfileConcurrency ?? "",
    flowfileOutboundPolicy: group?.flowfileOutboundPolicy ?? "",
    defaultBackPressureObjectThreshold: String(group?.defaultBackPressureObjectThreshold ?? 0),
    defaultBackPressureDataSizeThreshold: group?.defaultBackPressureDataSizeThreshold ?? "",
    defaultFlowFileExpiration: group?.defaultFlowFileExpiration ?? "",
    logFileSuffix: group?.logFileSuffix ?? "",
    comments: group?.comments ?? "",
  };
}

const atRest = "Changing engines needs the group stopped, its services disabled and its queues empty.";

const engines: Choices = {
  INHERITED: ["Inherited", `That of the group around it. ${atRest}`],
  STANDARD: ["Standard", `Each processor runs by itself. ${atRest}`],
  STATELESS: ["Stateless", `Each input succeeds or fails as a whole. ${atRest}`],
};

const concurrencies: Choices = {
  UNBOUNDED: ["Unbounded", "Input ports let data in at any time."],
  SINGLE_FLOWFILE_PER_NODE: ["Single FlowFile per node", "One FlowFile comes in, and the next when the group is empty."],
  SINGLE_BATCH_PER_NODE: ["Single batch per node", "All that waits at a port comes in, and more when the group is empty."],
};

const policies: Choices = {
  STREAM_WHEN_AVAILABLE: ["Stream when available", "Data leaves as soon as it reaches an output port."],
  BATCH_OUTPUT: ["Batch output", "Unless concurrency is unbounded, nothing leaves until all waits at output ports."],
};

export function GroupDialog({ id, onClose }: { id: string } & Closable): ReactNode {
  const read = useRead("GET /nifi-api/process-groups/{id}", { id });
  const contexts = useRead("GET /nifi-api/flow/parameter-contexts", {});
  const choices = [{ value: "", label: "No parameter context" }, ...contextChoices(contexts.data)];
  return (
    <SettingsDialog
      noun="process group"
      size="large"
      read={read}
      fieldsOf={fieldsOf}
      labels={labels}
      textOf={(field, value) => (field === "parameterContext" ? choices.find((each) => each.value === value)?.label : undefined)}
      save={({ changes: { recursive, parameterContext, ...changes }, values, revision }, query) => {
        const component = {
          ...changes,
          parameterContext: recursive || parameterContext !== undefined ? { id: values.parameterContext } : undefined,
          maxConcurrentTasks: wholeNumber("maxConcurrentTasks", changes.maxConcurrentTasks),
          defaultBackPressureObjectThreshold: wholeNumber(
            "defaultBackPressureObjectThreshold",
            changes.defaultBackPressureObjectThreshold,
          ),
        };
        const processGroupUpdateStrategy = recursive ? "ALL_DESCENDANTS" : undefined;
        return call("PUT /runnel-api/process-groups/{id}", {
          id,
          query,
          body: { revision, component, processGroupUpdateStrategy },
        });
      }}
      onClose={onClose}
    >
      {(form) => (
        <div className={classes.columns}>
          <div className={classes.column}>
            <Field form={form} field="name" data-autofocus />
            <Failure error={contexts.error} />
            <ContextField form={form} choices={choices} />
            <Field form={form} field="logFileSuffix" description="Marks the log lines of all in the group with log=SUFFIX." />
            <Comments form={form} field="comments" />
          </div>
          <Behaviour form={form} />
        </div>
      )}
    </SettingsDialog>
  );
}

function ContextField({ form, choices }: { form: Form<Fields>; choices: { value: string; label: string }[] }): ReactNode {
  const create = async () => {
    const made = await open.newContext({ name: form.values.name });
    if (made) form.set("parameterContext", made);
  };
  return (
    <div>
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <Select
          flex={1}
          label={labels.parameterContext}
          data={choices}
          value={form.values.parameterContext}
          onChange={(id) => form.set("parameterContext", id ?? "")}
        />
        <Button variant="default" onClick={create}>
          New context
        </Button>
      </Group>
      <Checkbox
        mt="xs"
        label={labels.recursive}
        description="A group sees only its own context, and not its parent's."
        checked={form.values.recursive}
        onChange={(event) => form.set("recursive", event.currentTarget.checked)}
      />
    </div>
  );
}

function Behaviour({ form }: { form: Form<Fields> }): ReactNode {
  return (
    <div className={classes.column}>
      <Choice form={form} field="executionEngine" choices={engines} />
      {form.values.executionEngine === "STATELESS" && (
        <div className={classes.pair}>
          <Field form={form} field="statelessFlowTimeout" description="A run that takes longer fails." />
          <Field form={form} field="maxConcurrentTasks" inputMode="numeric" description="Kept, but runs go one at a time." />
        </div>
      )}
      <Choice form={form} field="flowfileConcurrency" choices={concurrencies} />
      <Choice form={form} field="flowfileOutboundPolicy" choices={policies} />
      <div className={classes.pair}>
        <Field
          form={form}
          field="defaultBackPressureObjectThreshold"
          inputMode="numeric"
          description="Back pressure for new connections."
        />
        <Field form={form} field="defaultBackPressureDataSizeThreshold" description="Back pressure for new connections." />
      </div>
      <Field form={form} field="defaultFlowFileExpiration" description="For new connections. 0 sec keeps FlowFiles." />
    </div>
  );
}
