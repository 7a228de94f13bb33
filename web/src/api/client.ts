import type { Routes } from "./schema";
import { signedInAgain } from "./session";

export type Route = keyof Routes;
export type Reply<R extends Route> = Routes[R]["reply"];

/** A request may leave out any field of a type that replies have. */
export type Draft<T> = T extends (infer Item)[] ? Draft<Item>[] : T extends object ? { [K in keyof T]?: Draft<T[K]> } : T;

type QueryValue = string | number | boolean | undefined;

/** The variables of a route's path, beside its query and body. */
export type Request<R extends Route> = Record<Routes[R]["path"], string> & {
  query?: Partial<Record<Routes[R]["query"], QueryValue>>;
  body?: Draft<Routes[R]["body"]> | Blob | FormData | URLSearchParams;
  headers?: Record<string, string>;
  signal?: AbortSignal;
};

export type Arguments<R extends Route> = [Routes[R]["path"]] extends [never] ? [request?: Request<R>] : [request: Request<R>];

/** Names this tab in revisions, so that it knows its own edits. */
export const clientId: string = crypto.getRandomValues(new BigUint64Array(2)).join("-");

export function revision(version = 0): { version: number; clientId: string } {
  return { version, clientId };
}

/** A call that the server refused, with its reason. The status is 0 if the server was not reached. */
export class Refusal extends Error {
  readonly status: number;
  constructor(status: number, reason: string) {
    super(reason);
    this.status = status;
  }
}

/** The address of a route, for links and streams. The page is at /nifi/, below any path that a proxy adds. */
export function urlOf<R extends Route>(route: R, ...[request]: Arguments<R>): string {
  const variables: Record<string, unknown> = request ?? {};
  const path = route
    .slice(route.indexOf("/"))
    .replace(/\{(.+?)\}/g, (_, name: string) => encodeURIComponent(String(variables[name])));
  const url = new URL(`..${path}`, document.baseURI);
  for (const [name, value] of Object.entries<QueryValue>(request?.query ?? {})) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  return url.href;
}

/** Makes a call once, and throws a Refusal unless it succeeds. */
export async function attempt<R extends Route>(route: R, ...args: Arguments<R>): Promise<Response> {
  const { body, headers, signal } = args[0] ?? {};
  const raw = body === undefined || body instanceof Blob || body instanceof FormData || body instanceof URLSearchParams;
  const response = await fetch(urlOf(route, ...args), {
    method: route.slice(0, route.indexOf(" ")),
    headers: { "X-Requested-With": "canvas", ...(raw ? {} : { "Content-Type": "application/json" }), ...headers },
    body: raw ? body : JSON.stringify(body),
    signal,
  }).catch((error: unknown) => {
    throw signal?.aborted ? error : new Refusal(0, "The server cannot be reached.");
  });
  if (response.ok) return response;
  const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Refusal(response.status, (plain && (await response.text()).trim()) || `The server answered ${response.status}.`);
}

/** Makes a call. If the sign-in has expired it waits for a new one, so callers keep what they have. */
export async function send<R extends Route>(route: R, ...args: Arguments<R>): Promise<Response> {
  for (;;) {
    try {
      return await attempt(route, ...args);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 401)) throw error;
      await signedInAgain();
    }
  }
}

/** Is `send` for a route that replies with JSON. */
export async function call<R extends Route>(route: R, ...args: Arguments<R>): Promise<Reply<R>> {
  return (await send(route, ...args)).json();
}
