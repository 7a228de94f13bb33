import { keepPreviousData, type UseInfiniteQueryResult, useInfiniteQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { BulletinRecord } from "../api/schema";

export interface BulletinFilter {
  /** The last five minutes at all levels, in place of the error history. */
  board: boolean;
  level?: string;
  text?: string;
  sourceId?: string;
  groupId?: string;
  from?: string;
  to?: string;
}

const pageSize = 500;
const boardPauseMs = 1500;
/** A search of the history may read all of it. */
const historyPauseMs = 10_000;

/** Reads bulletins, the latest first, and goes on reading new ones unless it is paused. */
export function useBulletins(filter: BulletinFilter, paused: boolean): UseInfiniteQueryResult<BulletinRecord[]> {
  return useInfiniteQuery({
    queryKey: ["bulletins", filter],
    queryFn: ({ pageParam: before, signal }) =>
      call("GET /runnel-api/bulletins", { query: { ...filter, before, limit: pageSize }, signal }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.bulletins),
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchInterval: ({ state }) => {
      if (paused) return false;
      // Whoever has gone on to older pages of the history is reading the past.
      return filter.board ? boardPauseMs : (state.data?.pages.length ?? 0) <= 1 && historyPauseMs;
    },
  });
}
