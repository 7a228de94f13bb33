import { Anchor } from "@mantine/core";
import { type ReactNode, useEffect } from "react";
import { useRead } from "../api/reads";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { go, links } from "../ui/location";
import { foundIn } from "./found";

/** Leads on to wherever a component now is. */
export function ComponentLink({ id }: { id: string }): ReactNode {
  const { data, error, isFetchedAfterMount } = useRead("GET /nifi-api/flow/search-results", { query: { q: id } });
  const results = isFetchedAfterMount ? data?.searchResultsDTO : undefined; // it may have moved since an earlier search
  const link = results && foundIn(results).find((found) => found.id === id)?.link;
  useEffect(() => {
    if (link) go(link, { replace: true });
  }, [link]);
  return (
    <Loaded read={{ data: link ? undefined : results, error }}>
      {() => (
        <Empty>
          The flow has no component with the id {id}. Its{" "}
          <Anchor href={links.history({ sourceId: id })} inherit underline="always">
            history
          </Anchor>{" "}
          shows whether it was deleted.
        </Empty>
      )}
    </Loaded>
  );
}
