import { useEffect, useState } from "react";

/**
 * How many lines or rows come before a page, given how many it has. That is known once all pages before it
 * have been on show in the same way.
 */
export function useNumbering(way: string, index: number, count: number): number | undefined {
  const [before] = useState(() => new Map<string, number>());
  const mine = index === 0 ? 0 : before.get(`${way} ${index}`);
  useEffect(() => {
    if (mine !== undefined) before.set(`${way} ${index + 1}`, mine + count);
  }, [before, way, index, mine, count]);
  return mine;
}
