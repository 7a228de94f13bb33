import type { ReactNode } from "react";
import type { Draft } from "../api/client";
import type { ProcessorConfig } from "../api/schema";

/** Runs a processor with draft settings on a real FlowFile, and shows it before and after. */
export function PreviewPanel(_: { processorId: string; groupId: string; config: Draft<ProcessorConfig> }): ReactNode {
  return "UNBUILT";
}
