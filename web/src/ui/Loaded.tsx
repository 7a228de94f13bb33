import { Center, Loader } from "@mantine/core";
import type { ReactNode } from "react";
import { Failure } from "./Failure";

export function Loading(): ReactNode {
  return (
    <Center p="xl" flex={1}>
      <Loader size="sm" role="status" aria-label="Loading" />
    </Center>
  );
}

interface Props<T> {
  read: { data: T | undefined; error: unknown };
  children: (data: T) => ReactNode;
}

/** Shows a read once it has arrived. If a later one fails, what is on show stays, with the reason above it. */
export function Loaded<T>({ read: { data, error }, children }: Props<T>): ReactNode {
  return (
    <>
      <Failure error={error} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
