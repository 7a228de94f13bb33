import { Button, Table } from "@mantine/core";
import type { ReactNode } from "react";
import { useRead } from "../api/reads";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { Empty } from "../ui/Empty";
import { formatTime } from "../ui/format";
import { Loaded } from "../ui/Loaded";

interface Props {
  componentId: string;
  name: string;
  readOnly: boolean;
}

/** Lists what a property has been set to. Resolves with the value to go back to. */
export function PreviousValues({ componentId, name, readOnly, onClose }: Props & Closable<string>): ReactNode {
  const read = useRead("GET /nifi-api/flow/history/components/{id}", { id: componentId });
  return (
    <Dialog title="Previous values" subtitle={name} onClose={() => onClose()}>
      <Loaded read={read}>
        {({ componentHistory }) => {
          const previous = componentHistory.propertyHistory[name]?.previousValues ?? [];
          if (previous.length === 0) return <Empty>The history has no change to this property.</Empty>;
          return (
            <Table layout="fixed" fz="sm">
              <Table.Thead>
                <Table.Tr>
                  <Table.Th>Value</Table.Th>
                  <Table.Th w={160}>Set at</Table.Th>
                  <Table.Th w={100}>By</Table.Th>
                  <Table.Th w={64}>
                    <span className="unseen">Use</span>
                  </Table.Th>
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {previous.map(({ previousValue, timestamp, userIdentity }) => (
                  <Table.Tr key={timestamp + previousValue}>
                    <Table.Td
                      className="user-text"
                      ff={previousValue ? "monospace" : undefined}
                      c={previousValue ? undefined : "dimmed"}
                    >
                      {previousValue === "" ? "Empty string" : (previousValue ?? "No value")}
                    </Table.Td>
                    <Table.Td>{formatTime(timestamp)}</Table.Td>
                    <Table.Td className="user-text">{userIdentity}</Table.Td>
                    <Table.Td>
                      {!readOnly && previousValue !== undefined && (
                        <Button size="compact-xs" variant="default" onClick={() => onClose(previousValue)}>
                          Use
                        </Button>
                      )}
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
