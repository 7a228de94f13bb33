import { useDebouncedValue } from "@mantine/hooks";
import { IconAlertTriangle, IconCheck, IconMinus } from "@tabler/icons-react";
import { useQueries } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { evaluationOf } from "../expression/evaluation";
import { type Site, useSample } from "../expression/sample";
import { reasonOf } from "../ui/notify";
import type { Condition } from "./criteria";
import classes from "./RulesEditor.module.css";

export type Finding = { holds: boolean } | { failure: string };

/** Whether some conditions all hold for the sample. It is undefined until that is known. */
export function useFinding(site: Site, conditions: Condition[]): Finding | undefined {
  const { sample } = useSample(site);
  const [settled] = useDebouncedValue(JSON.stringify(conditions.map(({ expression }) => expression?.trim() ?? "")), 300);
  const texts = new Set<string>(JSON.parse(settled));
  const queries = texts.has("") ? [] : [...texts].map((text) => evaluationOf(site, { text, as: "condition", sample }, "list"));
  const results = useQueries({ queries });
  // A condition that does not compile spoils its rule. One that fails on this FlowFile counts only if it is reached.
  const deciding = results.find(({ data }) => data?.error?.syntax) ?? results.find(({ data }) => data?.value !== "true");
  if (!deciding) return results.length > 0 ? { holds: true } : undefined;
  const failure = deciding.error ?? deciding.data?.error?.message;
  if (failure) return { failure: reasonOf(failure) };
  return deciding.data && { holds: false };
}

/** `words` are for true, false and a failure. */
export function Verdict({ finding, words }: { finding: Finding | undefined; words: [string, string, string] }): ReactNode {
  if (!finding) return <span className={classes.verdict} />;
  const [tone, Icon, word] =
    "failure" in finding
      ? ["failed", IconAlertTriangle, words[2]]
      : finding.holds
        ? ["holds", IconCheck, words[0]]
        : ["not", IconMinus, words[1]];
  return (
    <span className={classes.verdict} data-tone={tone} title={"failure" in finding ? finding.failure : undefined}>
      <Icon size={14} />
      {word}
    </span>
  );
}
