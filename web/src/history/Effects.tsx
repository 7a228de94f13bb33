import { Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useRead } from "../api/reads";
import type { Rollback } from "../api/schema";
import { Facts } from "../ui/Facts";
import { formatCount, plural } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Changes } from "./Changes";

const mostNamed = 10;

/** Whether a dry run is on show that was made just now, and succeeded. */
export function isCurrent(trial: UseQueryResult<Rollback>): boolean {
  return trial.isSuccess && trial.isFetchedAfterMount;
}

/** What the dry run of an undo or a restore found, or why it was refused. */
export function Effects({ trial }: { trial: UseQueryResult<Rollback> }): ReactNode {
  const outline = useRead("GET /runnel-api/outline", {}).data?.components ?? [];
  return (
    <Loaded read={{ data: isCurrent(trial) ? trial.data : undefined, error: trial.error }}>
      {({ changes, starts, restarts, stops }) => {
        const paths = new Map([...outline, ...changes].map(({ id, path }) => [id, path]));
        const name = (ids: string[] = []) =>
          ids
            .slice(0, mostNamed)
            .map((id) => paths.get(id) || id)
            .join(", ") + (ids.length > mostNamed ? ` and ${formatCount(ids.length - mostNamed)} more` : "");
        return (
          <>
            <Text size="sm" role="status">
              {changes.length === 0
                ? "The flow is already like that."
                : `This will change ${plural(changes.length, "component")}.`}
            </Text>
            <Facts facts={{ "Will start": name(starts), "Will restart": name(restarts), "Will stop": name(stops) }} />
            <Changes changes={changes} />
          </>
        );
      }}
    </Loaded>
  );
}
