import { type ReactNode, useState } from "react";
import { formatTime } from "../ui/format";
import classes from "./configure.module.css";
import { NoteButton } from "./ServiceNote";
import { SettingRow } from "./SettingRow";
import type { Editor } from "./useEditor";

const strategies = [
  { value: "TIMER_DRIVEN", label: "Timer driven", description: "Runs again after a pause." },
  { value: "CRON_DRIVEN", label: "Cron driven", description: "Runs at set times of the clock." },
];

const nodes = [
  { value: "ALL", label: "All nodes" },
  { value: "PRIMARY", label: "Primary node", description: "Only for a processor with no incoming connection." },
];

const cronExamples = {
  "Every 5 minutes": "0 */5 * * * ?",
  Hourly: "0 0 * * * ?",
  "Weekdays at 6:30": "0 30 6 ? * MON-FRI",
  "Last day of the month": "0 0 0 L * ?",
};

export function SchedulingTab({ editor }: { editor: Editor }): ReactNode {
  const { form, draft, check, readOnly } = editor;
  const { schedulingStrategy, schedulingPeriod, concurrentlySchedulableTaskCount, executionNode } = draft.values;
  // Each strategy keeps its own schedule, so trying the other one loses nothing.
  const [periods, setPeriods] = useState(form.config.defaultSchedulingPeriod ?? {});
  const changeStrategy = (strategy: string) => {
    const known = {
      ...periods,
      [draft.saved.schedulingStrategy]: draft.saved.schedulingPeriod,
      [schedulingStrategy]: schedulingPeriod,
    };
    setPeriods(known);
    draft.set("schedulingStrategy", strategy);
    draft.set("schedulingPeriod", known[strategy] ?? "");
  };
  const { serial, primaryNodeOnly } = form.declaration ?? {};
  return (
    <div className={classes.rows}>
      <SettingRow editor={editor} setting="schedulingStrategy" input={strategies} onChange={changeStrategy} />
      {schedulingStrategy === "CRON_DRIVEN" ? (
        <SettingRow
          editor={editor}
          setting="schedulingPeriod"
          input="text"
          help="Six fields, in the server's time zone: second, minute, hour, day of month, month and day of week. A field takes * for any, a list 1,15, a range MON-FRI or a step */5."
          note={
            <>
              {check?.nextRuns && (
                <span className={classes.line}>Next runs: {check.nextRuns.map((time) => formatTime(time)).join(", ")}</span>
              )}
              {!readOnly &&
                Object.entries(cronExamples).map(([label, cron]) => (
                  <NoteButton key={label} onClick={() => draft.set("schedulingPeriod", cron)}>
                    {label}
                  </NoteButton>
                ))}
            </>
          }
        />
      ) : (
        <SettingRow
          editor={editor}
          setting="schedulingPeriod"
          input="duration"
          help="The pause after each run. With 0 sec it runs whenever there is work."
        />
      )}
      <SettingRow
        editor={editor}
        setting="concurrentlySchedulableTaskCount"
        input={{ unit: "" }}
        fixed={serial && concurrentlySchedulableTaskCount === "1"}
        help={serial ? "This type runs one task at a time." : "Tasks share the queue, so order is kept only with one."}
      />
      <SettingRow
        editor={editor}
        setting="runDurationMillis"
        input={{ unit: " ms" }}
        help="The longest that a batch stays open before its commit. 0 leaves it to the engine."
      />
      <SettingRow
        editor={editor}
        setting="executionNode"
        input={nodes}
        fixed={primaryNodeOnly && executionNode === "PRIMARY"}
        help={primaryNodeOnly ? "This type runs on the primary node only." : "Where it runs in a cluster."}
      />
    </div>
  );
}
