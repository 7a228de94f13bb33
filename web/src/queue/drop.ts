import { call } from "../api/client";
import type { Ref } from "../api/kinds";
import type { DropRequest } from "../api/schema";

const pollMs = 250;

/** Drops what waits, and reports its progress until it is finished or `stopped`. */
export async function drop(
  { kind, id }: Ref,
  stopped = (): boolean => false,
  report = (_: DropRequest): void => {},
): Promise<void> {
  const path =
    kind === "group"
      ? "/nifi-api/process-groups/{id}/empty-all-connections-requests"
      : "/nifi-api/flowfile-queues/{id}/drop-requests";
  let { dropRequest } = await call(`POST ${path}`, { id });
  const poll = { id, request: dropRequest.id };
  while (!dropRequest.finished && !stopped()) {
    report(dropRequest);
    await new Promise((resolve) => setTimeout(resolve, pollMs));
    ({ dropRequest } = await call(`GET ${path}/{request}`, poll));
  }
  ({ dropRequest } = await call(`DELETE ${path}/{request}`, poll));
  report(dropRequest);
  if (dropRequest.failureReason) throw new Error(dropRequest.failureReason);
}
