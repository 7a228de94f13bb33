import {
  IconArrowBackUp,
  IconArrowForwardUp,
  IconClipboard,
  IconCopy,
  IconCopyPlus,
  IconDownload,
  IconLink,
  IconTrash,
} from "@tabler/icons-react";
import { copyText } from "../../ui/CopyButton";
import { links } from "../../ui/location";
import { copySelection, duplicateSelection, pasteFromClipboard } from "../clipboard";
import { deleteSelection } from "../deletion";
import { downloadGroup } from "../files";
import { note } from "../notes";
import { type CanvasCommand, inSection, on, type Scene, subjectOf } from "../scene";
import { takeBack } from "../undoing";

const downloads = [
  { title: "JSON", format: "json", withServices: false },
  { title: "JSON, with external services", format: "json", withServices: true },
  { title: "YAML", format: "yaml", withServices: false },
  { title: "YAML, with external services", format: "yaml", withServices: true },
] as const;

/** A link to one component finds it wherever it is moved. */
async function copyLink({ ids, drawing }: Scene): Promise<void> {
  const several = ids.length > 1 ? links.selection(drawing.id, ids.join(",")) : undefined;
  await copyText(new URL(several ?? (ids[0] ? links.component(ids[0]) : links.group(drawing.id)), location.href).href);
  note("Copied the link.");
}

export function editCommands(scene: Scene): CanvasCommand[] {
  const { ids, shapes, drawing, spot, locked } = scene;
  const copyable = shapes.length > 0 && scene;
  const unreadable = shapes.some(({ hidden }) => hidden);
  return inSection("Edit", [
    { id: "undo", title: "Undo", icon: IconArrowBackUp, keys: ["mod+Z"], menu: false, ...on(true, () => takeBack("undo")) },
    {
      id: "redo",
      title: "Redo",
      icon: IconArrowForwardUp,
      keys: ["mod+shift+Z", "mod+Y"],
      menu: false,
      ...on(true, () => takeBack("redo")),
    },
    ...downloads.map(({ title, format, withServices }) => ({
      id: `download ${title}`,
      title: `Download as ${title}`,
      icon: IconDownload,
      menu: "Download flow definition",
      ...on(subjectOf(scene, "group"), (group) => downloadGroup(group, format, withServices)),
    })),
    { id: "link", title: "Copy link", icon: IconLink, ...on(scene, copyLink) },
    {
      id: "copy",
      title: "Copy",
      icon: IconCopy,
      keys: ["mod+C"],
      native: true,
      disabled: unreadable,
      ...on(copyable, copySelection),
    },
    {
      id: "paste",
      title: "Paste",
      icon: IconClipboard,
      keys: ["mod+V"],
      native: true,
      menu: ids.length > 0 ? false : undefined,
      disabled: drawing.readOnly,
      ...on(true, () => pasteFromClipboard(spot)),
    },
    {
      id: "duplicate",
      title: "Duplicate",
      icon: IconCopyPlus,
      keys: ["mod+D"],
      disabled: unreadable || drawing.readOnly,
      ...on(copyable, duplicateSelection),
    },
    {
      id: "delete",
      title: "Delete",
      icon: IconTrash,
      keys: ["Delete", "Backspace"],
      danger: true,
      disabled: locked || drawing.readOnly,
      ...on(ids.length > 0 && scene, deleteSelection),
    },
  ]);
}
