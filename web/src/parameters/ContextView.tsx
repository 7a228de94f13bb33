import { Button, Group, Tabs, Text, Title } from "@mantine/core";
import { IconHistory, IconTrash } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { call, clientId } from "../api/client";
import { refreshReads, useRead } from "../api/reads";
import type { ParameterContextEntity } from "../api/schema";
import { Conflicts } from "../ui/Conflicts";
import { confirm } from "../ui/confirm";
import { showDialog } from "../ui/dialogs";
import { Failure } from "../ui/Failure";
import { plural } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Loading } from "../ui/Loaded";
import { go, links } from "../ui/location";
import { useDraft } from "../ui/useDraft";
import { ApplyDialog } from "./ApplyDialog";
import { AssetsTab } from "./AssetsTab";
import { contextFields, fieldFor, parameterOf, type Row, rowsOf, type Setting, settingWith, standIn } from "./changes";
import { ParameterDialog, type ParameterProps } from "./ParameterDialog";
import { ParametersTab } from "./ParametersTab";
import classes from "./parameters.module.css";
import { contextLabels, SettingsTab } from "./SettingsTab";
import { changeEdits, discardEdits, useEdits } from "./unapplied";

interface Props {
  id: string;
  /** All contexts, by id and name. */
  choices: { value: string; label: string }[];
}

export function ContextView(props: Props): ReactNode {
  const read = useRead("GET /nifi-api/parameter-contexts/{id}", { id: props.id, query: { includeInheritedParameters: true } });
  return (
    <section className={classes.context} aria-label="Parameter context">
      {read.data ? (
        <Editor {...props} read={read} context={read.data} />
      ) : read.error ? (
        <Failure error={read.error} />
      ) : (
        <Loading />
      )}
    </section>
  );
}

const labelOf = (field: string) => parameterOf(field) ?? contextLabels[field as keyof typeof contextLabels];

type EditorProps = Props & { read: UseQueryResult<ParameterContextEntity>; context: ParameterContextEntity };

function Editor({ id, choices, read, context }: EditorProps): ReactNode {
  const draft = useDraft(read, context, contextFields, [useEdits(id), (change) => changeEdits(id, change)]);
  // Someone else may make the very same changes, which leaves none to apply.
  useEffect(() => {
    if (!draft.dirty) discardEdits(id);
  }, [draft.dirty, id]);
  const [tab, setTab] = useState<string | null>("parameters");
  const rows = useMemo(() => rowsOf(context, draft.changes), [context, draft.changes]);
  const readOnly = !context.permissions?.canWrite;

  const textOf = (field: string, value: unknown): string => {
    if (Array.isArray(value))
      return value.map((id) => choices.find((each) => each.value === id)?.label ?? id).join(", ") || "None";
    if (parameterOf(field) === undefined) return String(value) || "None";
    const setting = value as Setting | null | undefined;
    return setting ? [standIn(setting) ?? setting.value, setting.description].filter(Boolean).join("\n") : "Deleted";
  };
  const stage = async (props: Pick<ParameterProps, "title" | "name" | "setting" | "saved">) => {
    const taken = (name: string) => rows.some((row) => row.name === name);
    const edited = await showDialog(ParameterDialog, { ...props, contextId: id, taken });
    if (!edited) return;
    draft.set(fieldFor(edited.name), edited.setting);
    setTab("parameters");
  };
  const add = (assets: Setting["assets"] = []) =>
    stage({ title: "Add parameter", setting: settingWith({ assets }), saved: false });
  const edit = ({ name, setting, inherited, live }: Row) =>
    // Another context's secret and files cannot be carried over.
    inherited
      ? stage({
          title: "Override parameter",
          name,
          setting: settingWith({ ...setting, assets: [], value: setting.sensitive ? null : setting.value }),
          saved: true,
        })
      : stage({ title: "Edit parameter", name, setting, saved: live !== undefined });
  const review = () =>
    showDialog(ApplyDialog, {
      id,
      draft,
      rows: rows.filter((row) => row.change),
      others: Object.entries(draft.changes)
        .filter(([field]) => parameterOf(field) === undefined)
        .map(([field, value]): [string, string] => [labelOf(field), textOf(field, value)]),
    });

  return (
    <>
      <Heading id={id} context={context} />
      <Failure error={!draft.gone && read.error} />
      <Conflicts draft={draft} noun="parameter context" labelOf={labelOf} textOf={textOf} />
      <Tabs value={tab} onChange={setTab} keepMounted={false} className={classes.tab}>
        <Tabs.List>
          <Tabs.Tab value="parameters">Parameters</Tabs.Tab>
          <Tabs.Tab value="assets">Assets</Tabs.Tab>
          <Tabs.Tab value="settings">Settings</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="parameters" className={classes.tab}>
          <ParametersTab
            rows={rows}
            readOnly={readOnly}
            onAdd={() => add()}
            onEdit={edit}
            onDelete={(row) => draft.set(fieldFor(row.name), null)}
            onRevert={(row) => draft.revert(fieldFor(row.name))}
          />
        </Tabs.Panel>
        <Tabs.Panel value="assets" className={classes.tab}>
          <AssetsTab id={id} parameters={rows} readOnly={readOnly} onAttach={(asset) => add([asset])} />
        </Tabs.Panel>
        <Tabs.Panel value="settings" className={classes.tab} style={{ overflow: "auto" }}>
          <SettingsTab context={context} draft={draft} choices={choices} />
        </Tabs.Panel>
      </Tabs>
      {draft.dirty && (
        <Pending
          id={id}
          count={Object.keys(draft.changes).length}
          blocked={draft.gone || draft.conflicts.length > 0}
          onReview={review}
        />
      )}
    </>
  );
}

function Heading({ id, context }: { id: string; context: ParameterContextEntity }): ReactNode {
  const { name, description, boundProcessGroups: groups = [] } = context.component ?? {};
  const remove = () =>
    confirm({
      title: `Delete ${name}`,
      message: `${groups.length > 0 ? `${plural(groups.length, "group")} will lose its parameters` : "No group uses it"}. The deletion can be undone.`,
      verb: "Delete",
      danger: true,
      act: async () => {
        const { revision } = await call("GET /nifi-api/parameter-contexts/{id}", { id });
        await call("DELETE /nifi-api/parameter-contexts/{id}", { id, query: { version: revision?.version, clientId } });
        discardEdits(id);
        await refreshReads(); // or the page would choose it again, as the first of its list
        go(links.parameters(), { replace: true });
      },
    });
  return (
    <Group gap={2} wrap="nowrap" align="flex-start">
      <div style={{ flex: 1, minWidth: 0 }}>
        <Title order={2} fz="lg" lineClamp={1}>
          {name}
        </Title>
        <Text size="sm" c="dimmed" truncate>
          {description}
        </Text>
      </div>
      <IconButton label="View history" icon={IconHistory} onClick={() => go(links.history({ sourceId: id }))} />
      {context.permissions?.canWrite && <IconButton label="Delete context" icon={IconTrash} onClick={remove} />}
    </Group>
  );
}

function Pending({
  id,
  count,
  blocked,
  onReview,
}: {
  id: string;
  count: number;
  blocked: boolean;
  onReview: () => void;
}): ReactNode {
  const discard = () =>
    confirm({
      title: "Discard changes",
      message: `${plural(count, "change")} will be lost.`,
      verb: "Discard",
      danger: true,
      act: async () => discardEdits(id),
    });
  return (
    <Group gap="xs" className={classes.pending}>
      <Text size="sm" fw={500} flex={1} role="status">
        {plural(count, "change")} not applied yet
      </Text>
      <Button variant="default" onClick={discard}>
        Discard
      </Button>
      <Button disabled={blocked} onClick={onReview}>
        Review and apply
      </Button>
    </Group>
  );
}
