import { Anchor } from "@mantine/core";
import { createContext, type ReactNode, use } from "react";

/** Closes the dialog. It is absent while that would lose something. */
export const Leave = createContext<(() => void) | undefined>(undefined);

/** A link to another page. It opens a new tab if the dialog has to stay. */
export function LeaveLink({ to, children }: { to: string; children: ReactNode }): ReactNode {
  const leave = use(Leave);
  return (
    <Anchor
      href={to}
      inherit
      underline="always"
      target={leave ? undefined : "_blank"}
      onClick={(event) => {
        if (!leave || event.ctrlKey || event.metaKey || event.shiftKey) return;
        leave();
      }}
    >
      {children}
    </Anchor>
  );
}
