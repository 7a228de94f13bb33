import { Checkbox, Group, MultiSelect, SegmentedControl, Text, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { useRead } from "../api/reads";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { mask, nameProblem, type Setting, settingWith } from "./changes";
import { UploadButton, useUpload } from "./upload";
import { ValueInput } from "./ValueInput";

export interface ParameterProps {
  contextId: string;
  title: string;
  /** Without one, the parameter is new. */
  name?: string;
  setting: Setting;
  /** The server has it, so whether it is sensitive is settled. */
  saved: boolean;
  taken: (name: string) => boolean;
}

export interface Named {
  name: string;
  setting: Setting;
}

/** Edits a parameter for a context's draft, and sends nothing. */
export function ParameterDialog({ contextId, setting: was, onClose, ...props }: ParameterProps & Closable<Named>): ReactNode {
  const hidden = was.sensitive && was.value === mask;
  const [name, setName] = useInputState(props.name ?? "");
  const [source, setSource] = useState(was.assets.length > 0 ? "assets" : "text");
  const [text, setText] = useState(hidden ? "" : (was.value ?? ""));
  const [blankIs, setBlankIs] = useState(hidden ? mask : was.value === "" ? "" : null);
  const [assets, setAssets] = useState(was.assets);
  const [sensitive, setSensitive] = useInputState(was.sensitive);
  const [description, setDescription] = useInputState(was.description);
  const fromAssets = source === "assets" && !sensitive;
  const setting = settingWith({ description, sensitive, ...(fromAssets ? { assets } : { value: text || blankIs }) });
  const problem = props.name === undefined ? nameProblem(name.trim(), props.taken) : undefined;

  const listed = useRead("GET /nifi-api/parameter-contexts/{id}/assets", { id: contextId }, { enabled: fromAssets });
  const upload = useUpload(contextId, (asset) => setAssets((now) => [...now.filter(({ id }) => id !== asset.id), asset]));
  const known = new Map(
    [...assets, ...(listed.data?.assets.map(({ asset }) => asset) ?? [])].map(({ id, name = id }) => [id, name]),
  );
  const blanks: [label: string, value: string | null][] = [
    ["No value", null],
    ["Empty string", ""],
  ];
  if (hidden) blanks.unshift(["Keep the present value", mask]);
  const blank = blanks.find(([, value]) => value === blankIs)?.[0] ?? "";

  return (
    <Dialog
      title={props.title}
      subtitle={props.name}
      dirty={name !== (props.name ?? "") || JSON.stringify(setting) !== JSON.stringify(was)}
      error={upload.error ?? listed.error}
      submit={{
        label: "OK",
        run: () => onClose({ name: props.name ?? name.trim(), setting }),
        disabled: name.trim() === "" || Boolean(problem) || upload.busy,
      }}
      footer={
        <Text size="xs" c="dimmed">
          The flow sees it once you apply the context's changes.
        </Text>
      }
      onClose={onClose}
    >
      {props.name === undefined && (
        <TextInput label="Name" value={name} onChange={setName} error={problem} autoComplete="off" data-autofocus />
      )}
      <Group justify="space-between">
        <SegmentedControl
          aria-label="Kind of value"
          size="xs"
          data={[
            { value: "text", label: "Text" },
            { value: "assets", label: "Assets", disabled: sensitive },
          ]}
          value={fromAssets ? "assets" : "text"}
          onChange={setSource}
        />
        <Checkbox label="Sensitive" checked={sensitive} disabled={props.saved} onChange={setSensitive} />
      </Group>
      {fromAssets ? (
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <MultiSelect
            flex={1}
            label="Assets"
            description="The value is the paths of these files, with commas between."
            searchable
            nothingFoundMessage="No asset has that name. Upload one."
            data={[...known].map(([value, label]) => ({ value, label }))}
            value={assets.map(({ id }) => id)}
            onChange={(ids) => setAssets(ids.map((id) => ({ id, name: known.get(id) ?? id })))}
          />
          <UploadButton upload={upload} />
        </Group>
      ) : (
        <>
          <ValueInput value={text} sensitive={sensitive} placeholder={blank} autofocus onChange={setText} />
          <Group gap="xs">
            <Text size="xs" c="dimmed">
              If left blank
            </Text>
            <SegmentedControl
              aria-label="If left blank"
              size="xs"
              data={blanks.map(([label]) => label)}
              value={blank}
              onChange={(chosen) => setBlankIs(blanks.find(([label]) => label === chosen)?.[1] ?? null)}
            />
          </Group>
        </>
      )}
      <Textarea label="Description" value={description} onChange={setDescription} autosize minRows={2} maxRows={6} />
    </Dialog>
  );
}
