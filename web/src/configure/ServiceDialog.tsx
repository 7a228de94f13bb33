import type { ReactNode } from "react";
import type { Closable } from "../ui/dialogs";
import { ComponentDialog } from "./ComponentDialog";
import { BulletinsTab, UsersTab } from "./lists";
import { PropertiesTab } from "./PropertiesTab";
import { CommentsTab, SettingsTab } from "./SettingsTab";
import type { Tab } from "./tabs";
import type { Editor } from "./useEditor";

function tabsOf(editor: Editor): Tab[] {
  const { form } = editor;
  return [
    { id: "properties", label: "Properties", content: <PropertiesTab editor={editor} /> },
    { id: "users", label: "Referencing components", content: <UsersTab form={form} />, count: form.users.length },
    { id: "settings", label: "Settings", content: <SettingsTab editor={editor} /> },
    { id: "comments", label: "Comments", content: <CommentsTab editor={editor} /> },
    { id: "bulletins", label: "Bulletins", content: <BulletinsTab form={form} />, count: form.bulletins.length },
  ];
}

export function ServiceDialog({ id, onClose }: { id: string } & Closable): ReactNode {
  return <ComponentDialog id={id} noun="controller service" tabsOf={tabsOf} onClose={() => onClose()} />;
}
