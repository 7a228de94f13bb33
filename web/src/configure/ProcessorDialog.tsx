import { lazy, type ReactNode, Suspense } from "react";
import type { Closable } from "../ui/dialogs";
import { Loading } from "../ui/Loaded";
import { ComponentDialog } from "./ComponentDialog";
import { hasAdvanced } from "./code";
import classes from "./configure.module.css";
import { BulletinsTab } from "./lists";
import { PropertiesTab } from "./PropertiesTab";
import { RelationshipsTab } from "./RelationshipsTab";
import { SchedulingTab } from "./SchedulingTab";
import { CommentsTab, SettingsTab } from "./SettingsTab";
import type { Tab } from "./tabs";
import type { Editor } from "./useEditor";

const PreviewPanel = lazy(async () => ({ default: (await import("../preview/PreviewPanel")).PreviewPanel }));
const RulesEditor = lazy(async () => ({ default: (await import("../rules/RulesEditor")).RulesEditor }));

function tabsOf(editor: Editor, active: string): Tab[] {
  const { form, draft, request, readOnly } = editor;
  const where = { processorId: form.component.id, groupId: form.component.groupId ?? "" };
  const rules = (
    <div className={classes.guest}>
      <Suspense fallback={<Loading />}>
        <RulesEditor
          {...where}
          readOnly={readOnly}
          value={draft.values.annotationData}
          onChange={(value) => draft.set("annotationData", value)}
        />
      </Suspense>
    </div>
  );
  const withPreview = (tab: "advanced" | "preview") => (
    <div className={classes.split} data-tab={tab}>
      <div className={classes.panel}>{active === tab && <PropertiesTab editor={editor} advanced={tab === "advanced"} />}</div>
      <div className={classes.guest}>
        <Suspense fallback={<Loading />}>
          <PreviewPanel {...where} config={request.config} contentFirst={tab === "advanced"} />
        </Suspense>
      </div>
    </div>
  );
  return [
    { id: "properties", label: "Properties", content: <PropertiesTab editor={editor} /> },
    form.declaration?.name === "UpdateAttribute" && { id: "rules", label: "Rules", content: rules, remembers: true },
    !readOnly && hasAdvanced(form) && { id: "advanced", label: "Advanced", content: withPreview("advanced"), wide: true },
    { id: "relationships", label: "Relationships", content: <RelationshipsTab editor={editor} /> },
    { id: "scheduling", label: "Scheduling", content: <SchedulingTab editor={editor} /> },
    { id: "settings", label: "Settings", content: <SettingsTab editor={editor} /> },
    { id: "comments", label: "Comments", content: <CommentsTab editor={editor} /> },
    { id: "bulletins", label: "Bulletins", content: <BulletinsTab form={form} />, count: form.bulletins.length },
    !readOnly && { id: "preview", label: "Preview", content: withPreview("preview"), wide: true, remembers: true },
  ].filter((tab) => tab !== false);
}

export function ProcessorDialog({ id, tab, onClose }: { id: string; tab?: "advanced" | "preview" } & Closable): ReactNode {
  return <ComponentDialog id={id} noun="processor" tabsOf={tabsOf} firstTab={tab} onClose={() => onClose()} />;
}
