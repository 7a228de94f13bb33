import { Button, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useEffect, useState } from "react";
import { contextChoices } from "../api/contexts";
import { useRead } from "../api/reads";
import type { ParameterContextEntity } from "../api/schema";
import { showDialog } from "../ui/dialogs";
import { Empty } from "../ui/Empty";
import { FilterInput, matcherOf } from "../ui/FilterInput";
import { plural } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { go, links } from "../ui/location";
import { Page } from "../ui/Page";
import { ContextView } from "./ContextView";
import { NewContextDialog } from "./NewContextDialog";
import classes from "./parameters.module.css";
import { useUnapplied } from "./unapplied";

const filterFrom = 8;

async function create(): Promise<void> {
  const id = await showDialog(NewContextDialog, { name: "" });
  if (id) go(links.parameters(id));
}

export function ParametersPage({ contextId }: { contextId?: string }): ReactNode {
  const list = useRead("GET /nifi-api/flow/parameter-contexts", {});
  const choices = contextChoices(list.data);
  const first = list.isFetching ? undefined : choices[0]?.value;
  useEffect(() => {
    if (!contextId && first) go(links.parameters(first), { replace: true });
  }, [contextId, first]);
  return (
    <Page
      title="Parameter contexts"
      subtitle="Named values that the properties in a group refer to as #{name}."
      actions={
        <Button leftSection={<IconPlus size={16} />} onClick={create}>
          New context
        </Button>
      }
    >
      <Loaded read={list}>
        {({ parameterContexts }) =>
          choices.length === 0 && !contextId ? (
            <Empty>There are no parameter contexts. Make one, then choose it in a group's settings.</Empty>
          ) : (
            <div className={classes.layout}>
              <Contexts choices={choices} contexts={parameterContexts} shown={contextId} />
              {contextId && <ContextView key={contextId} id={contextId} choices={choices} />}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

interface ContextsProps {
  choices: { value: string; label: string }[];
  contexts: ParameterContextEntity[];
  shown?: string;
}

function Contexts({ choices, contexts, shown }: ContextsProps): ReactNode {
  const [filter, setFilter] = useState("");
  const matches = matcherOf(filter);
  const unapplied = useUnapplied((state) => state.edits);
  const byId = new Map(contexts.map(({ id, component }) => [id, component]));
  return (
    <nav className={classes.contexts} aria-label="Parameter contexts">
      {(choices.length >= filterFrom || filter) && (
        <FilterInput placeholder="Filter contexts" flex="none" mb={6} value={filter} onChange={setFilter} />
      )}
      {choices
        .filter(({ label }) => matches(label))
        .map(({ value: id, label }) => {
          const { parameters = [], boundProcessGroups = [] } = byId.get(id) ?? {};
          return (
            <a key={id} href={links.parameters(id)} title={label} aria-current={id === shown ? "page" : undefined}>
              <Text size="sm" fw={500} truncate>
                {label}
              </Text>
              <Text size="xs" c={unapplied.has(id) ? "var(--accent)" : "dimmed"} truncate>
                {unapplied.has(id)
                  ? "Changes not applied"
                  : `${plural(parameters.length, "parameter")} · ${plural(boundProcessGroups.length, "group")}`}
              </Text>
            </a>
          );
        })}
    </nav>
  );
}
