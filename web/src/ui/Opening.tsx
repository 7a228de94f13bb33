import { useTimeout } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { Dialog } from "./Dialog";
import { Failure } from "./Failure";
import { Loading } from "./Loaded";

/** Stands in for a dialog whose reads have not arrived. It shows only if they are slow, or fail. */
export function Opening({ error, onClose }: { error?: unknown; onClose: () => void }): ReactNode {
  const [slow, setSlow] = useState(false);
  useTimeout(() => setSlow(true), 500, { autoInvoke: true });
  if (!slow && !error) return null;
  return (
    <Dialog title={error ? "This cannot be opened" : "Opening"} size="small" onClose={() => onClose()}>
      {error ? <Failure error={error} /> : <Loading />}
    </Dialog>
  );
}
