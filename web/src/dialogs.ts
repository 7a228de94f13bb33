// The dialogs that one feature opens for another. Each is fetched at its first use.

import { lazyDialog } from "./ui/dialogs";

export const open = {
  processor: lazyDialog(async () => (await import("./configure/ProcessorDialog")).ProcessorDialog),
  service: lazyDialog(async () => (await import("./configure/ServiceDialog")).ServiceDialog),
  state: lazyDialog(async () => (await import("./services/StateDialog")).StateDialog),

  /** Resolves with the full name of the chosen type. */
  typePicker: lazyDialog(async () => (await import("./catalog/TypePicker")).TypePicker),
  /** Resolves with the id of the new service. */
  newService: lazyDialog(async () => (await import("./services/NewServiceDialog")).NewServiceDialog),
  /** Resolves with the id of the new parameter context. */
  newContext: lazyDialog(async () => (await import("./parameters/NewContextDialog")).NewContextDialog),
  /** Adds a parameter to a group's context, which it makes if there is none. Resolves with its name. */
  newParameter: lazyDialog(async () => (await import("./parameters/NewParameterDialog")).NewParameterDialog),

  /** Connects two shapes of a group, asking for relationships and ports. Resolves with the connection's id. */
  newConnection: lazyDialog(async () => (await import("./settings/NewConnectionDialog")).NewConnectionDialog),
  connection: lazyDialog(async () => (await import("./settings/ConnectionDialog")).ConnectionDialog),
  group: lazyDialog(async () => (await import("./settings/GroupDialog")).GroupDialog),
  port: lazyDialog(async () => (await import("./settings/PortDialog")).PortDialog),
  label: lazyDialog(async () => (await import("./settings/LabelDialog")).LabelDialog),

  tap: lazyDialog(async () => (await import("./queue/TapDialog")).TapDialog),
  /** Empties a connection, or all in a group. */
  emptyQueues: lazyDialog(async () => (await import("./queue/EmptyQueuesDialog")).EmptyQueuesDialog),
  content: lazyDialog(async () => (await import("./content/ContentDialog")).ContentDialog),
  /** With no component, it shows the node's. */
  statusHistory: lazyDialog(async () => (await import("./monitor/StatusHistoryDialog")).StatusHistoryDialog),
};
