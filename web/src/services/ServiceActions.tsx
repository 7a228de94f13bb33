import { Group, Menu } from "@mantine/core";
import {
  IconBolt,
  IconBoltOff,
  IconBook,
  IconDatabase,
  IconDots,
  IconHistory,
  IconSettings,
  IconTrash,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { ControllerServiceEntity } from "../api/schema";
import { open } from "../dialogs";
import { IconButton } from "../ui/IconButton";
import { links } from "../ui/location";
import { disable, enable, nameOf, remove } from "./operate";
import { isActive } from "./references";

interface Props {
  service: ControllerServiceEntity;
  /** Runs an action, and shows why it failed. */
  run: (act: () => Promise<unknown>) => void;
}

export function ServiceActions({ service, run }: Props): ReactNode {
  const { id = "", component, permissions } = service;
  const name = nameOf(service);
  const active = isActive(service.status?.runStatus);
  return (
    <Group gap={2} justify="flex-end" wrap="nowrap">
      {component && <IconButton label={`Configure ${name}`} icon={IconSettings} onClick={() => open.service({ id })} />}
      {service.operatePermissions?.canWrite && (
        <IconButton
          label={`${active ? "Disable" : "Enable"} ${name}`}
          icon={active ? IconBoltOff : IconBolt}
          onClick={() => run(() => (active ? disable : enable)(service))}
        />
      )}
      <Menu position="bottom-end">
        <Menu.Target>
          <IconButton label={`More for ${name}`} icon={IconDots} />
        </Menu.Target>
        <Menu.Dropdown>
          {component?.persistsState && (
            <Menu.Item leftSection={<IconDatabase size={16} />} onClick={() => open.state({ kind: "service", id, name })}>
              View state
            </Menu.Item>
          )}
          {component && !component.extensionMissing && (
            <Menu.Item leftSection={<IconBook size={16} />} component="a" href={links.documentation(component.type)}>
              View documentation
            </Menu.Item>
          )}
          <Menu.Item leftSection={<IconHistory size={16} />} component="a" href={links.history({ sourceId: id })}>
            View history
          </Menu.Item>
          <Menu.Divider />
          <Menu.Item
            leftSection={<IconTrash size={16} />}
            c="var(--danger)"
            disabled={!permissions?.canWrite}
            onClick={() => run(() => remove(service))}
          >
            Delete
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </Group>
  );
}
