import type { ReactNode } from "react";
import type { FormProblem } from "../api/schema";
import { settingLabels } from "./fields";

export interface Tab {
  id: string;
  label: string;
  content: ReactNode;
  /** How many things it lists. Problems are counted apart. */
  count?: number;
  wide?: boolean;
  /** It holds something besides the draft, which must outlast a visit to another tab. */
  remembers?: boolean;
}

const tabsBySetting: Record<string, string> = {
  properties: "properties",
  annotationData: "rules",
  comments: "comments",
  schedulingStrategy: "scheduling",
  schedulingPeriod: "scheduling",
  concurrentlySchedulableTaskCount: "scheduling",
  executionNode: "scheduling",
  runDurationMillis: "scheduling",
  autoTerminatedRelationships: "relationships",
  retriedRelationships: "relationships",
  retryCount: "relationships",
  backoffMechanism: "relationships",
  maxBackoffPeriod: "relationships",
};

/** The tab on which a problem can be mended, if it is in the dialog at all. */
export function tabOf({ property, relationship, setting }: FormProblem): string | undefined {
  if (property) return "properties";
  if (relationship) return "relationships";
  return setting && (tabsBySetting[setting] ?? "settings");
}

/** Whether no row shows a problem, so that the dialog itself must. */
export function hasNoField({ property, relationship, setting = "" }: FormProblem): boolean {
  return !property && !relationship && (!(setting in settingLabels) || setting === "annotationData");
}
