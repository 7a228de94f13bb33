import { keepPreviousData, QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type Arguments, call, type Reply, type Request, type Route } from "./client";

export const queryClient = new QueryClient({
  defaultOptions: {
    // The event stream says when to read again. A server on this machine needs no network.
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

interface ReadOptions {
  /** When to read again: at each edit of the flow (the default), every so many seconds too, or only on request. */
  refresh?: "on edit" | "never" | number;
  enabled?: boolean;
  /** Keeps the last reply on show while a changed request is under way. */
  keep?: boolean;
}

/** Reads a route, and keeps the reply current. */
export function useRead<R extends Route>(
  route: R,
  request: Request<R>,
  { refresh = "on edit", enabled = true, keep = false }: ReadOptions = {},
): UseQueryResult<Reply<R>> {
  return useQuery<Reply<R>>({
    queryKey: [route, request],
    queryFn: ({ signal }) => call(route, ...([{ ...request, signal }] as Arguments<R>)),
    enabled,
    meta: { followsFlow: refresh !== "never" },
    refetchInterval: typeof refresh === "number" && refresh * 1000,
    placeholderData: keep ? keepPreviousData : undefined,
  });
}

let refreshing: Promise<void> | undefined;
let outdated = false;

/** Reads anew all on show that follows the flow. A run of edits waits its turn, and cannot starve a slow read. */
export function refreshReads(): Promise<void> {
  outdated = true;
  refreshing ??= (async () => {
    while (outdated) {
      outdated = false;
      await queryClient.invalidateQueries({
        predicate: (query) => query.meta?.followsFlow === true || query.state.status === "error",
      });
    }
    refreshing = undefined;
  })();
  return refreshing;
}
