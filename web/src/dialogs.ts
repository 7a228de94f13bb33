// The dialogs that one feature opens for another. Each is fetched at its first use.

import type { Kind, Ref } from "./api/kinds";
import type { ContentSource } from "./content/source";
import { lazyDialog } from "./ui/dialogs";

type Id = { id: string };

export const open = {
  processor: lazyDialog<Id & { tab?: "preview" }>(async () => (await import("./configure/ProcessorDialog")).ProcessorDialog),
  service: lazyDialog<Id>(async () => (await import("./configure/ServiceDialog")).ServiceDialog),
  state: lazyDialog<Ref & { name: string }>(async () => (await import("./services/StateDialog")).StateDialog),

  /** Resolves with the full name of the chosen type. */
  typePicker: lazyDialog<{ kind: "processor" | "service"; serviceApi?: string; needsInput?: boolean }, string>(
    async () => (await import("./catalog/TypePicker")).TypePicker,
  ),
  /** Resolves with the id of the new service. */
  newService: lazyDialog<{ groupId: string; serviceApi?: string }, string>(
    async () => (await import("./services/NewServiceDialog")).NewServiceDialog,
  ),
  /** Adds a parameter to a group's context, which it makes if there is none. Resolves with its name. */
  newParameter: lazyDialog<{ groupId: string; name?: string; value?: string; sensitive: boolean }, string>(
    async () => (await import("./parameters/NewParameterDialog")).NewParameterDialog,
  ),

  /** Connects two shapes of a group, asking for relationships and ports. Resolves with the connection's id. */
  newConnection: lazyDialog<{ groupId: string; from: string; to: string; bends?: { x: number; y: number }[] }, string>(
    async () => (await import("./settings/NewConnectionDialog")).NewConnectionDialog,
  ),
  connection: lazyDialog<Id>(async () => (await import("./settings/ConnectionDialog")).ConnectionDialog),
  group: lazyDialog<Id>(async () => (await import("./settings/GroupDialog")).GroupDialog),
  port: lazyDialog<Id & { kind: Kind }>(async () => (await import("./settings/PortDialog")).PortDialog),
  label: lazyDialog<Id>(async () => (await import("./settings/LabelDialog")).LabelDialog),

  tap: lazyDialog<Id & { name: string }>(async () => (await import("./queue/TapDialog")).TapDialog),
  /** Empties a connection, or all in a group. */
  emptyQueues: lazyDialog<Ref & { name: string }>(async () => (await import("./queue/EmptyQueuesDialog")).EmptyQueuesDialog),
  content: lazyDialog<{ source: ContentSource }>(async () => (await import("./content/ContentDialog")).ContentDialog),
  /** With no component, it shows the node's. */
  statusHistory: lazyDialog<{ of?: Ref; name: string }>(
    async () => (await import("./monitor/StatusHistoryDialog")).StatusHistoryDialog,
  ),
};
