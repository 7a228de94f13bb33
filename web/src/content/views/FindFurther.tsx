import { Button, Text } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";
import { formatCount } from "../../ui/format";
import { reasonOf } from "../../ui/notify";
import { findPage } from "../read/find";
import type { Reading } from "../read/pages";
import type { Reader } from "../read/reader";

interface Props {
  reader: Reader;
  reading: Reading;
  sought: string;
  after: number;
  onFound: (index: number) => void;
}

/** Reads on until a page has the text. Give it a key that changes with its props, which ends a search. */
export function FindFurther({ reader, reading, sought, after, onFound }: Props): ReactNode {
  const [running, setRunning] = useState<AbortController>();
  const [progress, setProgress] = useState("");
  useEffect(() => () => running?.abort(), [running]);

  async function search() {
    const stop = new AbortController();
    setRunning(stop);
    try {
      const onPage = (index: number) => setProgress(`Reading page ${formatCount(index + 1)}`);
      const found = await findPage(reader, after + 1, sought, reading, stop.signal, onPage);
      if (found === undefined) setProgress("No later page has it.");
      else onFound(found);
    } catch (error) {
      setProgress(stop.signal.aborted ? "" : reasonOf(error));
    }
    setRunning(undefined);
  }

  return (
    <>
      <Button size="compact-xs" variant="default" onClick={() => (running ? running.abort() : search())}>
        {running ? "Stop" : "Find in later pages"}
      </Button>
      <Text size="xs" c="dimmed" role={running ? undefined : "status"}>
        {progress}
      </Text>
    </>
  );
}
