import { Anchor, Button, Checkbox, Group, SegmentedControl, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import { shortType } from "../api/kinds";
import { useRead } from "../api/reads";
import type { ControllerServiceEntity } from "../api/schema";
import { open } from "../dialogs";
import { useWatch } from "../live/stream";
import { Beside, RowLink } from "../ui/Beside";
import { ComponentSelect } from "../ui/ComponentSelect";
import { type Column, DataTable } from "../ui/DataTable";
import { Failure } from "../ui/Failure";
import { FilterInput, matcherOf } from "../ui/FilterInput";
import { plural } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { go, links } from "../ui/location";
import { Page } from "../ui/Page";
import { useAction } from "../ui/useAction";
import { nameOf, setAll } from "./operate";
import { RunState } from "./RunState";
import { usersOf } from "./references";
import { ServiceActions } from "./ServiceActions";
import { ServicePanel } from "./ServicePanel";
import { controller } from "./scope";

/** No edit announces that a service has come up, or has a bulletin. */
const refresh = 3;
const groupsOnly = ["group"] as const;

export function ServicesPage({ groupId, selected }: { groupId: string; selected?: string }): ReactNode {
  const inGroup = groupId !== controller;
  const [within, setWithin] = useState(false);
  const [filter, setFilter] = useState("");
  const matches = matcherOf(filter);
  useWatch(inGroup ? groupId : "root");
  const ofGroup = useRead(
    "GET /nifi-api/flow/process-groups/{id}/controller-services",
    { id: groupId, query: { uiOnly: true, includeDescendantGroups: within } },
    { refresh, enabled: inGroup },
  );
  const ofController = useRead(
    "GET /nifi-api/flow/controller/controller-services",
    { query: { uiOnly: true } },
    { refresh, enabled: !inGroup },
  );
  const outline = useRead("GET /runnel-api/outline", {}).data;
  const groupNames = useMemo(
    () => new Map(outline?.components.filter(({ kind }) => kind === "group").map(({ id, name }) => [id, name])),
    [outline],
  );
  const here = groupId === "root" ? outline?.rootId : groupId;
  const action = useAction((act: () => Promise<unknown>) => act());
  const select = (id?: string) => go(links.services(groupId, id), { replace: true });

  const scopeName = ({ parentGroupId: id }: ControllerServiceEntity) => (id ? (groupNames.get(id) ?? "") : "Controller");
  const scopeOf = (service: ControllerServiceEntity) =>
    !inGroup || service.parentGroupId === here ? (
      scopeName(service)
    ) : (
      <Anchor inherit href={links.services(service.parentGroupId, service.id)}>
        {scopeName(service) || "Another group"}
      </Anchor>
    );
  const columns: Column<ControllerServiceEntity>[] = [
    { title: "Name", value: nameOf, cell: (row) => <RowLink to={links.services(groupId, row.id)}>{nameOf(row)}</RowLink> },
    { title: "Type", value: typeOf },
    {
      title: "State",
      width: 120,
      value: (row) => `${row.status?.runStatus} ${row.status?.validationStatus}`,
      cell: (row) => <RunState state={row.status?.runStatus} problems={row.component?.validationErrors} />,
    },
    { title: "Problems", value: troubleOf },
    { title: "Scope", width: 160, value: scopeName, cell: scopeOf },
    { title: "Used by", width: 90, numeric: true, value: (row) => usersOf(row).length },
    { title: "Actions", width: 116, untitled: true, cell: (row) => <ServiceActions service={row} run={action.run} /> },
  ];

  return (
    <Page
      title="Controller services"
      subtitle={<Subtitle groupId={groupId} name={groupNames.get(here ?? "")} />}
      actions={
        <>
          {inGroup && (
            <>
              <Button variant="default" onClick={() => setAll(groupId, "ENABLED")}>
                Enable all
              </Button>
              <Button variant="default" onClick={() => setAll(groupId, "DISABLED")}>
                Disable all
              </Button>
            </>
          )}
          <Button
            leftSection={<IconPlus size={16} />}
            onClick={() => open.newService({ groupId }).then((id) => id && select(id))}
          >
            New service
          </Button>
        </>
      }
    >
      <Group gap="sm">
        <FilterInput placeholder="Filter services" value={filter} onChange={setFilter} />
        <SegmentedControl
          aria-label="Whose services"
          data={[
            { value: "root", label: "Process group" },
            { value: controller, label: "Controller" },
          ]}
          value={inGroup ? "root" : controller}
          onChange={(scope) => go(links.services(scope))}
        />
        {inGroup && (
          <>
            <ComponentSelect
              aria-label="Group"
              placeholder="Group"
              flex="0 1 260px"
              kinds={groupsOnly}
              value={here}
              onChange={(id) => go(links.services(id))}
            />
            <Checkbox
              label="Include groups within"
              checked={within}
              onChange={(event) => setWithin(event.currentTarget.checked)}
            />
          </>
        )}
      </Group>
      <Failure error={action.error} />
      <Loaded read={inGroup ? ofGroup : ofController}>
        {({ controllerServices: services }) => {
          const shown = services.find((service) => service.id === selected);
          return (
            <Beside>
              <DataTable
                label="Controller services"
                rows={services.filter((row) => matches(nameOf(row), typeOf(row), scopeName(row), row.id))}
                columns={shown ? columns.filter(({ title }) => title !== "Type" && title !== "Problems") : columns}
                rowKey={(row) => row.id ?? ""}
                order={{ by: "Name" }}
                selected={(row) => row === shown}
                onRowClick={(row) => select(row.id)}
                empty={
                  services.length > 0
                    ? "No service matches the filter."
                    : "There are no services here. A service holds what several processors share, such as TLS settings."
                }
              />
              {shown && <ServicePanel service={shown} scope={scopeOf(shown)} onClose={() => select()} />}
            </Beside>
          );
        }}
      </Loaded>
    </Page>
  );
}

function typeOf(service: ControllerServiceEntity): string {
  return shortType(service.component?.type ?? "");
}

/** The first thing that is wrong with a service. */
function troubleOf({ component, bulletins = [] }: ControllerServiceEntity): string {
  const [first, ...rest] = component?.validationErrors ?? [];
  if (first) return rest.length > 0 ? `${plural(rest.length + 1, "problem")}: ${first}` : first;
  return bulletins.length > 0 ? `${plural(bulletins.length, "bulletin")}: ${bulletins.at(-1)?.bulletin?.message ?? ""}` : "";
}

function Subtitle({ groupId, name }: { groupId: string; name?: string }): ReactNode {
  if (groupId === controller) return "The controller's own services. Processors cannot use these.";
  return (
    <Text inherit truncate>
      The services of{" "}
      <Anchor inherit underline="always" href={links.group(groupId)}>
        {name ?? "this group"}
      </Anchor>
      , and those that it inherits from the groups around it.
    </Text>
  );
}
