import type { ReactNode } from "react";
import type { Draft } from "../api/client";
import type { Connection } from "../api/schema";
import { Choice, type Choices } from "./Choice";
import { Field } from "./Field";
import { type Form, wholeNumber } from "./form";
import { Ranking } from "./Ranking";
import classes from "./settings.module.css";

export interface ConnectionFields {
  name: string;
  selectedRelationships: string[];
  /** The id of a processor, a port or a funnel. */
  destination: string;
  backPressureObjectThreshold: string;
  backPressureDataSizeThreshold: string;
  flowFileExpiration: string;
  prioritizers: string[];
  loadBalanceStrategy: string;
  loadBalancePartitionAttribute: string;
  loadBalanceCompression: string;
}

export const connectionLabels: Record<keyof ConnectionFields, string> = {
  name: "Name",
  selectedRelationships: "Relationships",
  destination: "Destination",
  backPressureObjectThreshold: "Back pressure object threshold",
  backPressureDataSizeThreshold: "Back pressure size threshold",
  flowFileExpiration: "FlowFile expiration",
  prioritizers: "Prioritizers",
  loadBalanceStrategy: "Load balance strategy",
  loadBalancePartitionAttribute: "Partition attribute",
  loadBalanceCompression: "Load balance compression",
};

export function connectionFields({ component = {} }: { component?: Draft<Connection> }): ConnectionFields {
  return {
    name: component.name ?? "",
    selectedRelationships: component.selectedRelationships?.toSorted() ?? [],
    destination: component.destination?.id ?? "",
    backPressureObjectThreshold: String(component.backPressureObjectThreshold ?? 0),
    backPressureDataSizeThreshold: component.backPressureDataSizeThreshold ?? "",
    flowFileExpiration: component.flowFileExpiration ?? "",
    prioritizers: component.prioritizers ?? [],
    loadBalanceStrategy: component.loadBalanceStrategy ?? "DO_NOT_LOAD_BALANCE",
    loadBalancePartitionAttribute: component.loadBalancePartitionAttribute ?? "",
    loadBalanceCompression: component.loadBalanceCompression ?? "DO_NOT_COMPRESS",
  };
}

export function connectionRequest(fields: Partial<ConnectionFields>): Draft<Connection> {
  return {
    ...fields,
    destination: fields.destination ? { id: fields.destination } : undefined,
    backPressureObjectThreshold: wholeNumber("backPressureObjectThreshold", fields.backPressureObjectThreshold),
  };
}

const prioritizers = [
  { value: "org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer", label: "First in, first out" },
  { value: "org.apache.nifi.prioritizer.NewestFlowFileFirstPrioritizer", label: "Newest FlowFile first" },
  { value: "org.apache.nifi.prioritizer.OldestFlowFileFirstPrioritizer", label: "Oldest FlowFile first" },
  { value: "org.apache.nifi.prioritizer.PriorityAttributePrioritizer", label: "Priority attribute" },
];

const noEffect = "It is kept with the flow, and has no effect on one node.";

const strategies: Choices = {
  DO_NOT_LOAD_BALANCE: ["Do not load balance", noEffect],
  PARTITION_BY_ATTRIBUTE: ["Partition by attribute", noEffect],
  ROUND_ROBIN: ["Round robin", noEffect],
  SINGLE_NODE: ["Single node", noEffect],
};

const compressions: Choices = {
  DO_NOT_COMPRESS: ["Do not compress"],
  COMPRESS_ATTRIBUTES_ONLY: ["Compress attributes only"],
  COMPRESS_ATTRIBUTES_AND_CONTENT: ["Compress attributes and content"],
};

/** How a connection's queue behaves. */
export function QueueSettings({ form }: { form: Form<ConnectionFields> }): ReactNode {
  const strategy = form.values.loadBalanceStrategy;
  return (
    <div className={classes.column}>
      <div className={classes.pair}>
        <Field
          form={form}
          field="backPressureObjectThreshold"
          inputMode="numeric"
          description="The source waits here. 0 is no limit."
        />
        <Field form={form} field="backPressureDataSizeThreshold" description="Or at this much content. 0 B is no limit." />
      </div>
      <Field form={form} field="flowFileExpiration" description="FlowFiles older than this are dropped. 0 sec keeps them." />
      <Ranking
        label={form.labels.prioritizers}
        description="The first decides what leaves next, and each later one breaks ties."
        adding="Add a prioritizer"
        choices={prioritizers}
        value={form.values.prioritizers}
        onChange={(value) => form.set("prioritizers", value)}
      />
      <Choice form={form} field="loadBalanceStrategy" choices={strategies} />
      {strategy !== "DO_NOT_LOAD_BALANCE" && (
        <div className={classes.pair}>
          <Choice form={form} field="loadBalanceCompression" choices={compressions} />
          {strategy === "PARTITION_BY_ATTRIBUTE" && <Field form={form} field="loadBalancePartitionAttribute" />}
        </div>
      )}
    </div>
  );
}
