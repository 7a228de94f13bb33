import { useDocumentVisibility } from "@mantine/hooks";
import { type ReactNode, Suspense, useEffect } from "react";
import { useSession } from "../api/session";
import { useShortcuts } from "../commands/run";
import { useStream } from "../live/stream";
import { Dialogs } from "../ui/dialogs";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Loading } from "../ui/Loaded";
import { usePlace } from "../ui/location";
import { findUser } from "./account";
import { Header } from "./Header";
import { pageAt } from "./pages";
import { SignInAgain, SignInPage } from "./SignIn";
import classes from "./shell.module.css";

export function App(): ReactNode {
  const state = useSession((session) => session.state);
  useEffect(() => void findUser(), []);
  if (state === "unknown") return null;
  return state === "signed out" ? <SignInPage /> : <Workspace expired={state === "expired"} />;
}

function Workspace({ expired }: { expired: boolean }): ReactNode {
  const place = usePlace();
  useStream(useDocumentVisibility() === "visible");
  useShortcuts();
  return (
    <div className={classes.workspace}>
      <Header />
      <main className={classes.main}>
        <ErrorBoundary key={place.path[0] ?? "process-groups"}>
          <Suspense fallback={<Loading />}>{pageAt(place)}</Suspense>
        </ErrorBoundary>
      </main>
      <Dialogs covered={expired} />
      {expired && <SignInAgain />}
    </div>
  );
}
