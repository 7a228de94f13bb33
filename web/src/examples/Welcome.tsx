import { Text, Title } from "@mantine/core";
import { IconPlayerPlay } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { call } from "../api/client";
import { Failure } from "../ui/Failure";
import { go, links } from "../ui/location";
import { useAction } from "../ui/useAction";
import { type Example, examples } from "./examples";
import classes from "./Welcome.module.css";

/** Stands on an empty canvas. An example goes into a group of its own, so one deletion takes it away. */
export function Welcome({ groupId }: { groupId: string }): ReactNode {
  const { run, busy, error } = useAction(async ({ name, flow }: Example) => {
    const body = { groupId, child: name, flow, fileName: `the example ${name}`, start: true, keepParameters: true };
    go(links.group((await call("POST /runnel-api/apply", { body })).groupId));
  });
  return (
    <section className={classes.welcome} aria-label="Getting started">
      <Title order={2} size="h3">
        This canvas is empty
      </Title>
      <Text c="dimmed" size="md">
        Drag a processor from the toolbar, drop a flow file here, or run an example on made-up data.
      </Text>
      <div className={classes.examples}>
        {examples.map((example) => (
          <button key={example.name} type="button" className={classes.example} disabled={busy} onClick={() => run(example)}>
            <b>
              <IconPlayerPlay size={15} /> {example.name}
            </b>
            {example.about}
          </button>
        ))}
      </div>
      <Failure error={error} />
    </section>
  );
}
