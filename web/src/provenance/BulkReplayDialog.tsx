import { Button, List, Progress, Text } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";
import { call, type Draft } from "../api/client";
import { useRead } from "../api/reads";
import type { BulkReplay, BulkReplayRequest } from "../api/schema";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { formatBytes, formatCount, parseTime, plural } from "../ui/format";
import { type Action, useAction } from "../ui/useAction";
import { type Filter, requestOf } from "./filter";

interface Props {
  filter: Filter;
  onReplayed: () => void;
}

interface Job {
  start: Action<Draft<BulkReplayRequest>>;
  stop: Action<void>;
  progress?: BulkReplay;
  ended: boolean;
  error: unknown;
}

/** Starts a replay, or its dry run, and follows it to its end. */
function useJob(): Job {
  const [known, setKnown] = useState<BulkReplay>();
  const [stopped, setStopped] = useState(false);
  const request = known?.id ?? "";
  const start = useAction(async (body: Draft<BulkReplayRequest>) => setKnown(await call("POST /runnel-api/replays", { body })));
  const stop = useAction(async () => {
    setKnown(await call("DELETE /runnel-api/replays/{request}", { request }));
    setStopped(true);
  });
  const ended = stopped || known?.finished === true;
  const poll = useRead("GET /runnel-api/replays/{request}", { request }, { enabled: Boolean(known) && !ended, refresh: 0.3 });
  useEffect(() => setKnown((last) => poll.data ?? last), [poll.data]);
  return {
    start,
    stop,
    progress: known,
    ended,
    error: start.error ?? stop.error ?? known?.failureReason ?? (!ended && poll.error),
  };
}

/** Counts what a search would replay, asks, and then shows how the replay goes. */
export function BulkReplayDialog({ filter, onReplayed, onClose }: Props & Closable): ReactNode {
  const [count, replay] = [useJob(), useJob()];
  useEffect(() => count.start.run({ ...requestOf(filter), dryRun: true }), []);
  const close = () => {
    if (count.progress && !count.ended) count.stop.run();
    if (replay.progress) onReplayed();
    onClose();
  };

  if (replay.progress) {
    const { replayed, replayedBytes, finished, failureReason } = replay.progress;
    const state = !replay.ended ? "Replaying" : finished && !failureReason ? "Done" : "Stopped";
    return (
      <Dialog
        title="Replay all that match"
        size="small"
        error={replay.error}
        onClose={close}
        footer={
          <Button variant="default" ml="auto" onClick={() => (replay.ended ? close() : replay.stop.run())} autoFocus>
            {replay.ended ? "Done" : "Stop"}
          </Button>
        }
      >
        <Outcome job={replay}>
          {state}: {plural(replayed, "FlowFile")} queued ({formatBytes(replayedBytes)}).
          {!replay.ended && " The replay goes on if you close this."}
        </Outcome>
      </Dialog>
    );
  }

  const counted = count.ended ? count.progress : undefined;
  const run = () => {
    // What has come in since the count was not agreed to.
    const countedAt = parseTime(counted?.submissionTime ?? "");
    const endDate = filter.end && parseTime(filter.end) < countedAt ? filter.end : countedAt.toISOString();
    replay.start.run({ ...requestOf(filter), endDate });
  };
  return (
    <Dialog
      title="Replay all that match"
      size="small"
      error={replay.error || count.error}
      submit={{
        label: counted ? `Replay ${plural(counted.replayed, "FlowFile")}` : "Replay",
        run,
        busy: replay.start.busy,
        disabled: !counted?.replayed,
      }}
      onClose={close}
    >
      <Outcome job={count}>
        {!counted
          ? `Counting: ${plural(count.progress?.matched ?? 0, "event")} so far.`
          : counted.replayed === 0
            ? "Nothing that matches can be replayed."
            : `${plural(counted.replayed, "FlowFile")} (${formatBytes(counted.replayedBytes)}) will go through the flow again, each from its oldest matching event. This cannot be undone.`}
      </Outcome>
    </Dialog>
  );
}

function Outcome({ job: { progress, ended }, children }: { job: Job; children: ReactNode }): ReactNode {
  return (
    <>
      <Text size="sm" role="status">
        {children}
      </Text>
      {!ended && <Progress aria-label="Progress" value={progress?.percentCompleted ?? 0} />}
      {progress && progress.skipped.length > 0 && (
        <div>
          <Text size="xs" fw={600}>
            Events that are skipped
          </Text>
          <List size="xs" c="dimmed">
            {progress.skipped.map(({ reason, count, explanation }) => (
              <List.Item key={reason}>
                {formatCount(count)}: {explanation}
              </List.Item>
            ))}
          </List>
        </div>
      )}
    </>
  );
}
