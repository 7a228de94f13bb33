import { Button, CloseButton, Group, Text, TextInput } from "@mantine/core";
import { IconCircleCheck, IconCircleMinus, IconCircleX } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { call } from "../api/client";
import type { ConfigVerificationResult } from "../api/schema";
import { Failure } from "../ui/Failure";
import classes from "./configure.module.css";
import type { Editor } from "./useEditor";

const outcomes = {
  SUCCESSFUL: { word: "Passed", Icon: IconCircleCheck, colour: "var(--good)" },
  FAILED: { word: "Failed", Icon: IconCircleX, colour: "var(--danger)" },
  SKIPPED: { word: "Skipped", Icon: IconCircleMinus, colour: "var(--text-dimmed)" },
};

/** Tries the draft against the world: its directories, servers and certificates. It starts when it is shown. */
export function Verification({ editor, onClose }: { editor: Editor; onClose: () => void }): ReactNode {
  const { form, request, check } = editor;
  const [attributes, setAttributes] = useState<ReadonlyMap<string, string>>(new Map());
  const [verified, setVerified] = useState("");
  const body = { ...request, attributes: Object.fromEntries([...attributes].filter(([, value]) => value)) };
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: () => {
      setVerified(JSON.stringify(body));
      return call("POST /runnel-api/forms/{id}/verifications", { id: form.component.id, body });
    },
  });
  useEffect(() => mutate(), [mutate]);
  const needed = form.declaration?.verifies ? (check?.attributes ?? []) : [];
  return (
    <section aria-label="Verification" className={classes.verification}>
      <Group gap="xs">
        <Text size="sm" fw={600}>
          Verification
        </Text>
        <Text size="xs" c="dimmed" flex={1}>
          {data && verified !== JSON.stringify(body) && "The draft has changed since."}
        </Text>
        <Button size="compact-xs" variant="default" loading={isPending} onClick={() => mutate()}>
          Verify again
        </Button>
        <CloseButton size="sm" aria-label="Hide verification" onClick={onClose} />
      </Group>
      {needed.length > 0 && (
        <Group gap="xs">
          {needed.map((name) => (
            <TextInput
              key={name}
              label={`Attribute ${name}`}
              placeholder="No value"
              size="xs"
              value={attributes.get(name) ?? ""}
              onChange={(event) => setAttributes(new Map(attributes).set(name, event.target.value))}
              onKeyDown={(event) => {
                if (event.key !== "Enter") return;
                event.preventDefault();
                mutate();
              }}
            />
          ))}
        </Group>
      )}
      <Failure error={error} />
      <div role="status">
        {data?.results.map((step) => (
          <Step key={step.verificationStepName + step.explanation} step={step} />
        ))}
      </div>
    </section>
  );
}

function Step({ step }: { step: ConfigVerificationResult }): ReactNode {
  const { word, Icon, colour } = outcomes[step.outcome as keyof typeof outcomes];
  return (
    <div className={classes.step}>
      <Group gap={4} c={colour} wrap="nowrap">
        <Icon size={14} /> {word}
      </Group>
      <b>{step.verificationStepName}</b>
      <span className="user-text">{step.explanation}</span>
    </div>
  );
}
