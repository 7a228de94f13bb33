import type { ReactNode } from "react";
import { call } from "../api/client";
import type { Kind } from "../api/kinds";
import { useRead } from "../api/reads";
import type { PortEntity } from "../api/schema";
import type { Closable } from "../ui/dialogs";
import { Choice, type Choices } from "./Choice";
import { Comments, Field } from "./Field";
import { SettingsDialog } from "./SettingsDialog";

const labels = { name: "Name", portFunction: "Port function", comments: "Comments" };

function fieldsOf({ component }: PortEntity): typeof labels {
  return {
    name: component?.name ?? "",
    portFunction: component?.portFunction ?? "STANDARD",
    comments: component?.comments ?? "",
  };
}

const functions: Choices = {
  STANDARD: ["Standard", "What reaches it leaves the group."],
  FAILURE: ["Failure", "In a stateless group, what reaches it fails the run, and the original input leaves here."],
};

export function PortDialog({ id, kind, onClose }: { id: string; kind: Kind } & Closable): ReactNode {
  const ports = kind === "output port" ? "output-ports" : "input-ports";
  const read = useRead(`GET /nifi-api/${ports}/{id}`, { id });
  return (
    <SettingsDialog
      noun={kind}
      size="small"
      read={read}
      fieldsOf={fieldsOf}
      labels={labels}
      save={({ changes, revision }, query) =>
        call(`PUT /runnel-api/${ports}/{id}`, { id, query, body: { revision, component: changes } })
      }
      onClose={onClose}
    >
      {(form) => (
        <>
          <Field form={form} field="name" data-autofocus />
          {kind === "output port" && <Choice form={form} field="portFunction" choices={functions} />}
          <Comments form={form} field="comments" />
        </>
      )}
    </SettingsDialog>
  );
}
