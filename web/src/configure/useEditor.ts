import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { call } from "../api/client";
import type { Form, FormCheck } from "../api/schema";
import { type FormDraft, useDraft } from "../ui/useDraft";
import { type Fields, fieldsOf, requestOf } from "./fields";

/** What every tab of the dialog works from. */
export interface Editor {
  form: Form;
  draft: FormDraft<Form, Fields>;
  /** The draft's changes, as the server takes them. */
  request: ReturnType<typeof requestOf>;
  /** The server's last word on the draft. */
  check: FormCheck | undefined;
  checkFailure: unknown;
  readOnly: boolean;
}

const typingPauseMs = 250;

export function useEditor(read: UseQueryResult<Form>, form: Form): Editor {
  const draft = useDraft(read, form, fieldsOf);
  const request = useMemo(() => requestOf(draft.changes, draft.values), [draft.changes, draft.values]);
  const [body] = useDebouncedValue(request, typingPauseMs);
  const { id, reasons } = form.component;
  // The stream tells only of the group on show, so a change in the form is also a reason to check again.
  const standing = [form.revision?.version, reasons, form.services.map(({ component }) => component.state)];
  const { data, error } = useQuery({
    queryKey: ["form check", id, body, standing],
    queryFn: ({ signal }) => call("POST /runnel-api/forms/{id}/checks", { id, body, signal }),
    meta: { followsFlow: true },
    placeholderData: keepPreviousData,
    // A draft can hold secrets.
    gcTime: 0,
  });
  // A check that fails must not take the relationships away from under the user.
  const [check, setCheck] = useState(data);
  if (data && data !== check) setCheck(data);
  return { form, draft, request, check, checkFailure: error, readOnly: !form.canWrite };
}

/** A problem's message, as a sentence under its field. */
export function problemAt({ check }: Editor, place: "property" | "setting" | "relationship", name: string): string | undefined {
  const messages = check?.problems.filter((problem) => problem[place] === name).map(({ message }) => asSentence(message));
  return messages?.join("\n") || undefined;
}

export function asSentence(message: string): string {
  return message.replace(/^is /, "").replace(/^[a-z](?=[a-z]*(\s|,|$))/, (first) => first.toUpperCase());
}
