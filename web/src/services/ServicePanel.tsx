import { Anchor, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { shortType } from "../api/kinds";
import type { ControllerServiceEntity } from "../api/schema";
import { SidePanel } from "../ui/Beside";
import { Facts } from "../ui/Facts";
import { formatTime } from "../ui/format";
import { links } from "../ui/location";
import { nameOf } from "./operate";
import { RunState } from "./RunState";
import { usersOf } from "./references";
import classes from "./services.module.css";
import { Subheading, Users } from "./Users";

interface Props {
  service: ControllerServiceEntity;
  scope: ReactNode;
  onClose: () => void;
}

export function ServicePanel({ service, scope, onClose }: Props): ReactNode {
  const { id, component, bulletins = [] } = service;
  const problems = [...new Set(component?.validationErrors)];
  return (
    <SidePanel label="Service details" title={nameOf(service)} subtitle={shortType(component?.type ?? "")} onClose={onClose}>
      <Facts
        facts={{
          State: <RunState state={service.status?.runStatus} problems={problems} />,
          Scope: scope,
          Provides: component?.controllerServiceApis?.map((api) => shortType(api.type)).join(", "),
          Comments: component?.comments,
          ID: id,
        }}
      />
      {problems.length > 0 && (
        <>
          <Subheading>Problems</Subheading>
          <ul className={classes.list} aria-label="Problems">
            {problems.map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
        </>
      )}
      {bulletins.length > 0 && (
        <>
          <Subheading>
            <Anchor inherit href={links.bulletins({ sourceId: id })}>
              Bulletins
            </Anchor>
          </Subheading>
          <ul className={classes.list} aria-label="Bulletins">
            {bulletins.map(({ id, timestampIso, bulletin }) => (
              <li key={id} className="user-text">
                <Text size="xs" c="dimmed">
                  {formatTime(timestampIso)} · {bulletin?.level}
                </Text>
                {bulletin?.message}
              </li>
            ))}
          </ul>
        </>
      )}
      <Users title="Referencing components" users={usersOf(service)} empty="Nothing uses this service." />
    </SidePanel>
  );
}
