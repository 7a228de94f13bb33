import { type EventSourceMessage, EventSourceParserStream } from "eventsource-parser/stream";
import { type Arguments, type Route, send } from "./client";

/**
 * Passes on the server-sent events of a route, until its stream ends.
 * EventSource would hide the server's reason for a refusal.
 */
export async function readEvents<R extends Route>(
  route: R,
  args: Arguments<R>,
  onEvent: (event: EventSourceMessage) => void,
  onHeartbeat?: () => void,
): Promise<void> {
  const { body } = await send(route, ...args);
  const parser = new EventSourceParserStream({ onComment: onHeartbeat });
  await body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(parser)
    .pipeTo(new WritableStream({ write: onEvent }));
}
