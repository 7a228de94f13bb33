import { create } from "zustand";

interface Session {
  /** An expired session keeps the page as it is, behind the sign-in form. */
  state: "unknown" | "signed out" | "signed in" | "expired";
  user: string;
}

export const useSession = create<Session>(() => ({ state: "unknown", user: "" }));

/** Asks the user to sign in, and resolves once they have. */
export function signedInAgain(): Promise<void> {
  useSession.setState(({ user }) => ({ state: user ? "expired" : "signed out" }));
  return new Promise((resolve) => {
    const stop = useSession.subscribe(({ state }) => {
      if (state !== "signed in") return;
      stop();
      resolve();
    });
  });
}
