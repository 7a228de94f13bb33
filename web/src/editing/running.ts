import { call, revision } from "../api/client";
import { nameOf } from "../api/kinds";
import type { Placed } from "../canvas/store";
import { plural } from "../ui/format";
import { edit } from "./edit";
import { note } from "./notes";
import { showProblems } from "./ProblemsDialog";

/** Starts processors, ports and groups with the services that they need, and tells of what could not start. */
export async function start(ids: string[]): Promise<void> {
  const reply = await edit(() => call("POST /runnel-api/start", { body: { ids } }));
  if (reply.concerned.length === 0) return note("There is nothing to start.");
  const [concerned, changed] = [new Set(reply.concerned), new Set(reply.changed)];
  const outline = (await call("GET /runnel-api/outline")).components.filter(({ id }) => concerned.has(id));
  const faulty = outline.filter(({ state }) => state === "invalid" || state === "failed");
  const services = outline.filter(({ id, kind }) => kind === "service" && changed.has(id)).length;
  const enabled = services > 0 ? `Enabled ${plural(services, "controller service")}. ` : "";
  const [first] = faulty;
  if (!first) return enabled ? note(`${enabled}All was started.`) : undefined;
  const title = `${plural(faulty.length, "component")} could not start`;
  const text = faulty.length === 1 ? `${first.name} could not start: ${first.reasons?.[0]}` : `${title}.`;
  const subtitle = "A processor starts by itself once it is mended, unless it is stopped first.";
  note(enabled + text, { title: "Show why", run: () => showProblems({ title, subtitle, faulty }) });
}

export function schedule(verb: "stop" | "enable" | "disable", ids: string[]): Promise<unknown> {
  return edit(() => call(`POST /runnel-api/${verb}`, { body: { ids } }));
}

export function runOnce({ id, version }: Placed): Promise<unknown> {
  const body = { revision: revision(version), state: "RUN_ONCE" };
  return edit(() => call("PUT /nifi-api/processors/{id}/run-status", { id, body }));
}

/** Enables or disables the services in a group, at any depth. */
export async function switchServices(id: string, state: "ENABLED" | "DISABLED"): Promise<void> {
  await edit(() => call("PUT /nifi-api/flow/process-groups/{id}/controller-services", { id, body: { id, state } }));
  if (state === "DISABLED") return note("Disabled the controller services.");
  const { problems } = await call("GET /runnel-api/process-groups/{id}/problems", { id });
  const invalid = new Set(problems.filter(({ kind }) => kind === "service").map((problem) => problem.id)).size;
  note(`Enabled the controller services${invalid > 0 ? `, except ${plural(invalid, "invalid one")}` : ""}.`);
}

export async function replayLastEvent(shape: Placed): Promise<void> {
  const body = { componentId: shape.id, nodes: "ALL" };
  const { aggregateSnapshot } = await call("POST /nifi-api/provenance-events/latest/replays", { body });
  if (aggregateSnapshot.failureExplanation) throw new Error(aggregateSnapshot.failureExplanation);
  note(aggregateSnapshot.eventAvailable ? `The last input of ${nameOf(shape)} is queued again.` : "There is no event to replay.");
}

/** Clears the bulletins of one component of a group, or of all in it. */
export function clearBulletins(id: string, componentId?: string): Promise<unknown> {
  const body = { id, fromTimestamp: new Date().toISOString(), components: componentId ? [componentId] : undefined };
  return call("POST /nifi-api/flow/process-groups/{id}/bulletins/clear-requests", { id, body });
}
