import { Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { call, revision } from "../api/client";
import { contextChoices } from "../api/contexts";
import { refreshReads, useRead } from "../api/reads";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { reportFailure } from "../ui/notify";
import { Opening } from "../ui/Opening";
import { useAction } from "../ui/useAction";
import { mask, nameProblem, parameterRequest, parametersOf, settingWith } from "./changes";
import { updateContext } from "./update";
import { ValueInput } from "./ValueInput";

interface Props extends Closable<string> {
  groupId: string;
  name?: string;
  value?: string;
  sensitive: boolean;
}

/** The id of a group's context. If it has none, it gets the one of that name, which is made if need be. */
async function contextOf(groupId: string, name: string): Promise<string> {
  const group = await call("GET /nifi-api/process-groups/{id}", { id: groupId });
  if (group.parameterContext?.id) return group.parameterContext.id;
  const existing = contextChoices(await call("GET /nifi-api/flow/parameter-contexts")).find(({ label }) => label === name);
  const body = { revision: revision(), component: { name } };
  const id = existing?.value ?? (await call("POST /nifi-api/parameter-contexts", { body })).id ?? "";
  await call("PUT /runnel-api/process-groups/{id}", {
    id: groupId,
    body: { revision: revision(group.revision?.version), component: { parameterContext: { id } } },
  });
  return id;
}

export function NewParameterDialog({ groupId, sensitive, onClose, ...given }: Props): ReactNode {
  const group = useRead("GET /nifi-api/process-groups/{id}", { id: groupId });
  const bound = group.data?.parameterContext;
  const contexts = useRead("GET /nifi-api/flow/parameter-contexts", {}, { enabled: group.isSuccess && !bound });
  const suggested = (given.name ?? "").replace(/[^A-Za-z0-9 ._-]+/g, "-");
  const initial = sensitive && given.value === mask ? "" : (given.value ?? "");
  const [name, setName] = useInputState(suggested);
  const [value, setValue] = useState(initial);
  const [description, setDescription] = useInputState("");
  const [typedContext, setTypedContext] = useState<string>();
  const contextName = typedContext ?? group.data?.component?.name ?? "";
  const problem = nameProblem(name.trim(), () => false);

  const { run, busy, error } = useAction(async () => {
    const id = await contextOf(groupId, contextName.trim());
    const context = await call("GET /nifi-api/parameter-contexts/{id}", { id, query: { includeInheritedParameters: true } });
    const clash = nameProblem(name.trim(), (wanted) => parametersOf(context).some((each) => each.name === wanted));
    if (clash) throw new Error(clash);
    const parameter = parameterRequest(name.trim(), settingWith({ value: value || null, description, sensitive }));
    const { failureReason } = await updateContext(id, {
      revision: revision(context.revision?.version),
      component: { id, parameters: [{ parameter }] },
    });
    if (failureReason) reportFailure("Restarting", failureReason);
    await refreshReads(); // so that the opener finds it
    onClose(name.trim());
  });

  if (!group.data) return <Opening error={group.error} onClose={onClose} />;
  const exists = contextChoices(contexts.data).some(({ label }) => label === contextName.trim());
  return (
    <Dialog
      title={sensitive ? "New sensitive parameter" : "New parameter"}
      subtitle={bound && `In the context ${bound.component?.name ?? bound.id}`}
      dirty={name !== suggested || value !== initial || description !== ""}
      error={error}
      submit={{ label: "Add", run, busy, disabled: name.trim() === "" || Boolean(problem) }}
      onClose={onClose}
    >
      <TextInput label="Name" value={name} onChange={setName} error={problem} autoComplete="off" data-autofocus />
      <ValueInput value={value} sensitive={sensitive} placeholder="No value" autofocus={false} onChange={setValue} />
      <Textarea label="Description" value={description} onChange={setDescription} autosize minRows={2} maxRows={6} />
      {!bound && (
        <TextInput
          label="Parameter context"
          description={`The group has none yet. It gets ${exists ? "the existing context" : "a new one"} of this name.`}
          inputWrapperOrder={["label", "input", "description"]}
          value={contextName}
          onChange={(event) => setTypedContext(event.currentTarget.value)}
        />
      )}
    </Dialog>
  );
}
