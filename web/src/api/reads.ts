import { keepPreviousData, type Query, QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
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

function followsFlow(query: Query): boolean {
  return query.meta?.followsFlow === true || query.state.status === "error";
}

async function readAnew(): Promise<void> {
  // A first read is never cancelled, only joined, and its reply may be from before the edit.
  const joined = queryClient
    .getQueryCache()
    .findAll({ fetchStatus: "fetching", predicate: (query) => followsFlow(query) && query.state.data === undefined });
  await queryClient.invalidateQueries({ predicate: followsFlow });
  await queryClient.invalidateQueries({ predicate: (query) => joined.includes(query) });
}

let latestRound = Promise.resolve();
let roundWaits = false;

/**
 * Reads anew all on show that follows the flow, and resolves once that is as new as the call.
 * Calls during a round share the next one, so a run of edits starves neither a slow read nor a caller.
 */
export function refreshReads(): Promise<void> {
  if (roundWaits) return latestRound;
  roundWaits = true;
  latestRound = latestRound.then(() => {
    roundWaits = false;
    return readAnew();
  });
  return latestRound;
}
