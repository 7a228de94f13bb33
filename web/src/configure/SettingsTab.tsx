import { Textarea } from "@mantine/core";
import type { ReactNode } from "react";
import { CopyButton } from "../ui/CopyButton";
import { links } from "../ui/location";
import classes from "./configure.module.css";
import { LeaveLink } from "./LeaveLink";
import { Row } from "./Row";
import { SettingRow } from "./SettingRow";
import { type Editor, problemAt } from "./useEditor";

const levels = ["DEBUG", "INFO", "WARN", "ERROR", "NONE"].map((value) => ({ value }));

export function SettingsTab({ editor }: { editor: Editor }): ReactNode {
  const { component, type, declaration } = editor.form;
  return (
    <div className={classes.rows}>
      <SettingRow editor={editor} setting="name" input="text" />
      {component.kind === "processor" && (
        <>
          <SettingRow
            editor={editor}
            setting="penaltyDuration"
            input="duration"
            help="How long a FlowFile that it penalizes waits before it is taken again."
          />
          <SettingRow
            editor={editor}
            setting="yieldDuration"
            input="duration"
            help="How long the processor rests when it cannot make progress."
          />
        </>
      )}
      <SettingRow
        editor={editor}
        setting="bulletinLevel"
        input={levels}
        help="The least severe message that becomes a bulletin."
      />
      <Row label="Type" help={declaration?.summary} readOnly>
        {() => (
          <div className={classes.fact}>
            {type} {declaration && <LeaveLink to={links.documentation(type)}>Documentation</LeaveLink>}
          </div>
        )}
      </Row>
      <Row label="ID" readOnly>
        {() => (
          <div className={classes.fact}>
            {component.id} <CopyButton label="Copy the id" text={component.id} />
          </div>
        )}
      </Row>
    </div>
  );
}

export function CommentsTab({ editor }: { editor: Editor }): ReactNode {
  return (
    <Textarea
      aria-label="Comments"
      placeholder="What the next person should know about it"
      classNames={{ root: classes.comments }}
      readOnly={editor.readOnly}
      error={problemAt(editor, "setting", "comments")}
      value={editor.draft.values.comments}
      onChange={(event) => editor.draft.set("comments", event.target.value)}
    />
  );
}
