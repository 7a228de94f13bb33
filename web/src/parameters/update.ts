import { call, type Draft, Refusal, type revision } from "../api/client";
import type { ComponentValidationResultEntity, ParameterContext, ParameterContextUpdateRequest } from "../api/schema";

const pollMs = 200;

/** Asks until a request is complete, and then has the server forget it. */
async function completed<Request extends { complete: boolean }>(
  first: Request,
  poll: () => Promise<Request>,
  forget: () => Promise<unknown>,
): Promise<Request> {
  let request = first;
  while (!request.complete) {
    await new Promise((resolve) => setTimeout(resolve, pollMs));
    request = await poll();
  }
  // A request that is left behind expires by itself.
  forget().catch(() => {});
  return request;
}

/** Finds what a change would reach, and whether each of those would be valid. It changes nothing. */
export async function tryChange(id: string, change: Draft<ParameterContext>): Promise<ComponentValidationResultEntity[]> {
  const path = "/nifi-api/parameter-contexts/{id}/validation-requests";
  const { request: first } = await call(`POST ${path}`, { id, body: { request: { parameterContext: change } } });
  const at = { id, requestId: first.requestId ?? "" };
  const request = await completed(
    first,
    async () => (await call(`GET ${path}/{requestId}`, at)).request,
    () => call(`DELETE ${path}/{requestId}`, at),
  );
  if (request.failureReason) throw new Refusal(409, request.failureReason);
  return request.componentValidationResults?.validationResults ?? [];
}

/**
 * Changes a context and waits for the restarts. It throws if nothing was changed.
 * If the change stands but something did not start again, the result has a `failureReason`.
 */
export async function updateContext(
  id: string,
  body: { revision: ReturnType<typeof revision>; component: Draft<ParameterContext> },
  onProgress?: (request: ParameterContextUpdateRequest) => void,
): Promise<ParameterContextUpdateRequest> {
  const path = "/nifi-api/parameter-contexts/{id}/update-requests";
  const { request: first } = await call(`POST ${path}`, { id, body });
  const at = { id, requestId: first.requestId ?? "" };
  onProgress?.(first);
  const request = await completed(
    first,
    async () => {
      const { request } = await call(`GET ${path}/{requestId}`, at);
      onProgress?.(request);
      return request;
    },
    () => call(`DELETE ${path}/{requestId}`, at),
  );
  const failure = request.failureReason;
  if (failure && !failure.includes("the parameter context was changed")) throw new Refusal(409, failure);
  return request;
}
