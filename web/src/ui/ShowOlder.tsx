import { Button, Center } from "@mantine/core";
import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

/** Ends a list that is read a page at a time, newest first. */
export function ShowOlder({ pages }: { pages: UseInfiniteQueryResult }): ReactNode {
  return (
    pages.hasNextPage && (
      <Center p="sm">
        <Button variant="default" size="xs" loading={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
          Show older
        </Button>
      </Center>
    )
  );
}
