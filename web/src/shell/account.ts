import { attempt, type Reply } from "../api/client";
import { useSession } from "../api/session";

/** Asks the server whom the browser's cookie stands for. */
async function identify(): Promise<void> {
  const { identity }: Reply<"GET /nifi-api/flow/current-user"> = await (await attempt("GET /nifi-api/flow/current-user")).json();
  const { user } = useSession.getState();
  // Another user must not see the page, or send the calls, of the one whose sign-in expired.
  if (user && user !== identity) location.reload();
  else useSession.setState({ state: "signed in", user: identity });
}

export function findUser(): Promise<void> {
  return identify().catch(() => useSession.setState({ state: "signed out" }));
}

/** The token goes into a cookie that scripts cannot read, and the page keeps no copy. */
export async function signIn(username: string, password: string): Promise<void> {
  await attempt("POST /nifi-api/access/token", { body: new URLSearchParams({ username, password }) });
  await identify();
}

export async function signOut(): Promise<void> {
  await attempt("DELETE /nifi-api/access/logout");
  location.reload();
}
