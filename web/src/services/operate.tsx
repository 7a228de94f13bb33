import { Alert, Radio, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { call, clientId, revision } from "../api/client";
import type { ControllerServiceEntity } from "../api/schema";
import { confirm } from "../ui/confirm";
import { Dialog } from "../ui/Dialog";
import { type Closable, showDialog } from "../ui/dialogs";
import { useAction } from "../ui/useAction";
import { isActive, usersOf } from "./references";
import { Users } from "./Users";

export function nameOf(service: ControllerServiceEntity): string {
  return service.component?.name ?? service.id ?? "";
}

/** A list's copy can be seconds old, and so can the copy behind a dialog. */
function reread({ id = "" }: ControllerServiceEntity): Promise<ControllerServiceEntity> {
  return call("GET /nifi-api/controller-services/{id}", { id, query: { uiOnly: true } });
}

async function setState(service: ControllerServiceEntity, state: "ENABLED" | "DISABLED"): Promise<ControllerServiceEntity> {
  const { id = "", revision: seen } = await reread(service);
  const body = { revision: revision(seen?.version), state, uiOnly: true };
  return call("PUT /nifi-api/controller-services/{id}/run-status", { id, body });
}

async function startUsers(service: ControllerServiceEntity): Promise<void> {
  const { id = "" } = service;
  const users = usersOf(service);
  const services = users.filter((user) => user.kind === "service" && !isActive(user.state));
  if (services.length > 0) {
    const referencingComponentRevisions = Object.fromEntries(services.map((user) => [user.id, revision(user.revision?.version)]));
    const body = { id, state: "ENABLED", referencingComponentRevisions, uiOnly: true };
    await call("PUT /nifi-api/controller-services/{id}/references", { id, body });
  }
  const ids = users.filter((user) => user.state === "STOPPED").map((user) => user.id);
  if (ids.length > 0) await call("POST /runnel-api/start", { body: { ids } });
}

/** Enables a service. It asks first only if there is a choice to make, or the service is invalid. */
export async function enable(listed: ControllerServiceEntity): Promise<void> {
  const service = await reread(listed);
  if (usersOf(service).length === 0 && !service.component?.validationErrors) await setState(service, "ENABLED");
  else await showDialog(EnableDialog, { service });
}

function EnableDialog({ service, onClose }: { service: ControllerServiceEntity } & Closable): ReactNode {
  const [scope, setScope] = useState("service");
  const users = usersOf(service);
  const problems = service.component?.validationErrors;
  const { run, busy, error } = useAction(async () => {
    const enabled = await setState(service, "ENABLED");
    if (scope === "users") await startUsers(enabled);
    onClose();
  });
  return (
    <Dialog title={`Enable ${nameOf(service)}`} error={error} submit={{ label: "Enable", run, busy }} onClose={onClose}>
      {problems && (
        <Alert color="yellow" p="sm" flex="none" icon={<IconAlertTriangle size={18} />} classNames={{ message: "user-text" }}>
          {["It is invalid, and will wait until that is mended.", ...problems].join("\n")}
        </Alert>
      )}
      {users.length > 0 && (
        <Radio.Group label="Scope" value={scope} onChange={setScope}>
          <Stack gap="xs" mt={6}>
            <Radio value="service" label="Service only" data-autofocus />
            <Radio
              value="users"
              label="Service and referencing components"
              description="Also enables the services below, and starts the stopped processors with any other services that they need."
            />
          </Stack>
        </Radio.Group>
      )}
      <Users title="Referencing components" users={users} plain />
    </Dialog>
  );
}

function Consequences({ service, children }: { service: ControllerServiceEntity; children: string }): ReactNode {
  return (
    <Stack gap="sm">
      <Text size="sm">{children}</Text>
      <Users title="Will be stopped or disabled" users={usersOf(service).filter((user) => isActive(user.state))} plain />
    </Stack>
  );
}

/** Disables a service. It asks first only if that stops something else. */
export async function disable(listed: ControllerServiceEntity): Promise<void> {
  const service = await reread(listed);
  const act = () => setState(service, "DISABLED");
  if (!usersOf(service).some((user) => isActive(user.state))) return void (await act());
  await confirm({
    title: `Disable ${nameOf(service)}`,
    message: <Consequences service={service}>To change its settings, you need not disable it.</Consequences>,
    verb: "Disable",
    act,
  });
}

export async function remove(listed: ControllerServiceEntity): Promise<void> {
  const service = await reread(listed);
  const outcome = usersOf(service).length > 0 ? "What uses it will be invalid until it gets another." : "Nothing uses it.";
  await confirm({
    title: `Delete ${nameOf(service)}`,
    message: <Consequences service={service}>{`${outcome} The deletion can be undone.`}</Consequences>,
    verb: "Delete",
    danger: true,
    act: async () => {
      const now = await reread(service);
      const { id = "", revision: last } = isActive(now.status?.runStatus) ? await setState(now, "DISABLED") : now;
      await call("DELETE /nifi-api/controller-services/{id}", { id, query: { version: last?.version, clientId } });
    },
  });
}

export function setAll(id: string, state: "ENABLED" | "DISABLED"): Promise<unknown> {
  const enabling = state === "ENABLED";
  return confirm({
    title: enabling ? "Enable all services" : "Disable all services",
    message: enabling
      ? "This enables every valid service of this group, and of the groups within it."
      : "This disables every service of this group, and of the groups within it. It is refused if a running processor uses one.",
    verb: enabling ? "Enable all" : "Disable all",
    act: () => call("PUT /nifi-api/flow/process-groups/{id}/controller-services", { id, body: { id, state } }),
  });
}
