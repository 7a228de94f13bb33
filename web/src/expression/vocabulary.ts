// The names that completion offers. Nothing is fetched until a field needs it.

import { call } from "../api/client";
import { queryClient } from "../api/reads";
import type { ExpressionFunction, Parameter, RecordFunctions } from "../api/schema";

export function fetchFunctions(): Promise<ExpressionFunction[]> {
  return queryClient.fetchQuery({
    queryKey: ["expression functions"],
    queryFn: async () => (await call("GET /runnel-api/expressions/functions")).functions,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: Number.POSITIVE_INFINITY,
  });
}

export function fetchRecordFunctions(): Promise<RecordFunctions> {
  return queryClient.fetchQuery({
    queryKey: ["record functions"],
    queryFn: () => call("GET /runnel-api/records/functions"),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: Number.POSITIVE_INFINITY,
  });
}

/** The parameters that a group can use, with the inherited ones. */
export function fetchParameters(groupId: string): Promise<Parameter[]> {
  return queryClient.fetchQuery({
    queryKey: ["parameters in reach", groupId],
    queryFn: async () => {
      const id = (await call("GET /nifi-api/process-groups/{id}", { id: groupId })).component?.parameterContext?.id;
      if (!id) return [];
      const context = await call("GET /nifi-api/parameter-contexts/{id}", { id, query: { includeInheritedParameters: true } });
      return context.component?.parameters?.flatMap(({ parameter }) => parameter ?? []) ?? [];
    },
    staleTime: 10_000,
    meta: { followsFlow: true },
  });
}
