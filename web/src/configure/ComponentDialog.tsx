import { Group, Tabs } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, use, useState } from "react";
import { shortType } from "../api/kinds";
import { useRead } from "../api/reads";
import type { Form, FormProblem } from "../api/schema";
import { Conflicts } from "../ui/Conflicts";
import { Dialog } from "../ui/Dialog";
import { DialogLevel } from "../ui/dialogs";
import { links } from "../ui/location";
import { Opening } from "../ui/Opening";
import { TabCount } from "../ui/TabCount";
import { useAction } from "../ui/useAction";
import classes from "./configure.module.css";
import { labelOf } from "./fields";
import { Leave, LeaveLink } from "./LeaveLink";
import { ApplyNotices, Notice } from "./Notices";
import { type Move, makeMove, RunControls } from "./RunControls";
import { Standing } from "./Standing";
import { hasNoField, type Tab, tabOf } from "./tabs";
import { useApply } from "./useApply";
import { type Editor, useEditor } from "./useEditor";

interface Props {
  id: string;
  noun: "processor" | "controller service";
  tabsOf: (editor: Editor, active: string) => Tab[];
  firstTab?: string;
  onClose: () => void;
}

/** States and bulletins change without an edit, and the component may be in a group that the stream does not cover. */
const refreshSeconds = 2;

/** The dialog of a processor or a controller service. */
export function ComponentDialog(props: Props): ReactNode {
  const read = useRead("GET /runnel-api/forms/{id}", { id: props.id }, { refresh: refreshSeconds });
  if (read.data) return <Editing {...props} read={read} form={read.data} />;
  return <Opening error={read.error} onClose={props.onClose} />;
}

function Editing({ noun, tabsOf, firstTab, onClose, read, form }: Props & { read: UseQueryResult<Form>; form: Form }): ReactNode {
  const editor = useEditor(read, form);
  const { draft, check, readOnly } = editor;
  const applying = useApply(editor, onClose);
  const moving = useAction((move: Move) => makeMove(editor, move));
  const [chosen, setChosen] = useState(firstTab ?? "properties");
  const [visited, setVisited] = useState<ReadonlySet<string>>(new Set([chosen]));
  const { depth } = use(DialogLevel);

  const tabs = tabsOf(editor, chosen);
  const active = tabs.find(({ id }) => id === chosen) ?? tabs[0];
  const problems = check?.problems ?? [];
  const { state, reasons = [], name } = form.component;
  const failure = state === "failed" && applying.stalled.length === 0 ? reasons : [];
  const submit = {
    label: "Apply",
    run: () => applying.run({ anyway: false }),
    busy: applying.busy,
    disabled: draft.gone || draft.conflicts.length > 0,
  };
  return (
    <Leave value={draft.dirty || depth > 0 ? undefined : onClose}>
      <Dialog
        title={name || shortType(form.type)}
        subtitle={
          <Group gap="sm">
            <Standing of={form.component} />
            {form.declaration ? <LeaveLink to={links.documentation(form.type)}>{shortType(form.type)}</LeaveLink> : form.type}
            {readOnly && <span>Read only: you may not change this {noun}</span>}
          </Group>
        }
        size={active?.wide ? "full" : "large"}
        tall
        dirty={draft.dirty}
        error={applying.error ?? moving.error ?? (draft.gone ? undefined : (read.error ?? editor.checkFailure))}
        submit={readOnly ? undefined : submit}
        footer={<RunControls editor={editor} moving={moving} />}
        onClose={onClose}
      >
        <Conflicts draft={draft} noun={noun} labelOf={labelOf} textOf={(field, value) => conflictText(editor, field, value)} />
        <Notice title="It could not start, and keeps trying" lines={failure} />
        <Tabs
          value={active?.id}
          keepMounted={false}
          keepMountedMode="display-none"
          className={classes.tabs}
          onChange={(id) => {
            if (id === null) return;
            setChosen(id);
            setVisited(new Set(visited).add(id));
          }}
        >
          <Tabs.List>
            {tabs.map((tab) => (
              <Tabs.Tab key={tab.id} value={tab.id} data-autofocus={tab.id === (firstTab ?? "properties") || undefined}>
                {tab.label}
                <Count tab={tab} problems={problems} />
              </Tabs.Tab>
            ))}
          </Tabs.List>
          {tabs.map(({ id, content, remembers }) => (
            <Tabs.Panel key={id} value={id} keepMounted={remembers && visited.has(id)} className={classes.panel}>
              {content}
            </Tabs.Panel>
          ))}
        </Tabs>
        {applying.halting || applying.stalled.length > 0 ? (
          <ApplyNotices applying={applying} />
        ) : (
          <Notice lines={problems.filter(hasNoField).map(({ message }) => message)} />
        )}
      </Dialog>
    </Leave>
  );
}

function Count({ tab, problems }: { tab: Tab; problems: FormProblem[] }): ReactNode {
  const faults = problems.filter((problem) => tabOf(problem) === tab.id).length;
  const count = faults || tab.count;
  return count ? <TabCount count={count} problems={faults > 0} /> : null;
}

function conflictText({ form, draft }: Editor, field: string, value: unknown): string | undefined {
  if (!field.startsWith("property:") || typeof value !== "string") return undefined;
  const name = labelOf(field);
  const declared = form.declaration?.properties?.find((each) => each.name === name);
  if (declared?.sensitive || draft.values[`sensitive:${name}`]) return "A sensitive value";
  return form.services.find(({ references }) => references.includes(value))?.component.name;
}
