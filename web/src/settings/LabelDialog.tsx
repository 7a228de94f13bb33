import { Select, Text, Textarea } from "@mantine/core";
import type { ReactNode } from "react";
import { call } from "../api/client";
import { useRead } from "../api/reads";
import type { LabelEntity } from "../api/schema";
import { keyLabel } from "../commands/keys";
import type { Closable } from "../ui/dialogs";
import { inputOf } from "./form";
import { SettingsDialog } from "./SettingsDialog";

const labels = { label: "Text", fontSize: "Font size" };
const fontSizes = [12, 14, 16, 18, 20, 22, 24, 32, 48].map((size) => `${size}px`);

function fieldsOf({ component }: LabelEntity): typeof labels {
  return { label: component?.label ?? "", fontSize: component?.style?.["font-size"] ?? "12px" };
}

export function LabelDialog({ id, onClose }: { id: string } & Closable): ReactNode {
  const read = useRead("GET /nifi-api/labels/{id}", { id });
  return (
    <SettingsDialog
      noun="label"
      read={read}
      fieldsOf={fieldsOf}
      labels={labels}
      save={async ({ changes: { label, fontSize }, revision }) => {
        const component = { id, label, style: fontSize ? { "font-size": fontSize } : undefined };
        await call("PUT /nifi-api/labels/{id}", { id, body: { revision, component } });
        return undefined;
      }}
      footer={
        <Text size="xs" c="dimmed">
          <kbd>{keyLabel("mod+Enter")}</kbd> applies
        </Text>
      }
      onClose={onClose}
    >
      {(form) => (
        <>
          <Textarea {...inputOf(form, "label")} autosize minRows={6} maxRows={18} data-autofocus />
          <Select
            label={labels.fontSize}
            w={140}
            data={[...new Set([...fontSizes, form.values.fontSize])]}
            value={form.values.fontSize}
            onChange={(size) => size && form.set("fontSize", size)}
          />
        </>
      )}
    </SettingsDialog>
  );
}
