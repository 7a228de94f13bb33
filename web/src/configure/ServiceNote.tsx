import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import type { FormService } from "../api/schema";
import { open } from "../dialogs";
import { enable } from "../services/operate";
import { Failure } from "../ui/Failure";
import { links } from "../ui/location";
import { useAction } from "../ui/useAction";
import { LeaveLink } from "./LeaveLink";
import { Standing } from "./Standing";

export function NoteButton({ onClick, children }: { onClick: () => void; children: ReactNode }): ReactNode {
  return (
    <Anchor component="button" type="button" inherit underline="always" onClick={onClick}>
      {children}
    </Anchor>
  );
}

/** How the service that a property refers to stands, and the ways to it. */
export function ServiceNote({ service }: { service: FormService }): ReactNode {
  const { id, state, groupId } = service.component;
  const enabling = useAction(() => enable({ id }));
  if (!state) return "You may not read this service.";
  return (
    <>
      <Standing of={service.component} />
      <NoteButton onClick={() => open.service({ id })}>Configure</NoteButton>
      <LeaveLink to={links.services(groupId || "controller", id)}>Go to service</LeaveLink>
      {state === "disabled" && <NoteButton onClick={() => enabling.run()}>Enable service</NoteButton>}
      <Failure error={enabling.error} />
    </>
  );
}
