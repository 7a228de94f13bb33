import { Menu } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { open } from "../dialogs";
import { choose } from "../ui/ChoiceDialog";
import { showDialog } from "../ui/dialogs";
import { IconButton } from "../ui/IconButton";
import { mask, soleParameter } from "./fields";
import { PreviousValues } from "./PreviousValues";
import type { Control } from "./PropertyControl";
import type { PropertyRowProps } from "./PropertyRow";

interface Props {
  row: PropertyRowProps;
  control: Control;
  usual: Control;
  onReplace: (value: string | null) => void;
  onWriteText: () => void;
}

export function PropertyMenu(props: Props): ReactNode {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <IconButton label={`Actions for ${props.row.name}`} icon={IconDots} />
      </Menu.Target>
      <Menu.Dropdown>
        <Items {...props} />
      </Menu.Dropdown>
    </Menu>
  );
}

function Items({ row, control, usual, onReplace, onWriteText }: Props): ReactNode {
  const { name, descriptor, declared, value, saved, sensitive, groupId, componentId, readOnly } = row;
  const refer = (parameter: string | undefined) => parameter !== undefined && onReplace(`#{${parameter}}`);
  const parameters = row.parameters.filter((each) => Boolean(each.sensitive) === sensitive).map((each) => each.name);
  const known = sensitive && value === mask ? undefined : (value ?? descriptor.default);
  const isReference = soleParameter(value) !== undefined;
  const hasDefault = descriptor.default !== undefined;

  const makeParameter = () =>
    open
      .newParameter({ groupId, name: name.replace(/[^\w. -]/g, "_"), value: isReference ? undefined : known, sensitive })
      .then(refer);
  const pickParameter = () =>
    choose({ title: "Use a parameter", subtitle: name, choices: parameters.map((id) => ({ id, title: id })) }).then(refer);
  const showPrevious = async () => {
    const previous = await showDialog(PreviousValues, { componentId, name, readOnly });
    if (previous !== undefined) onReplace(previous);
  };

  const item = (offered: boolean, label: string, run: () => unknown) =>
    offered && !readOnly && <Menu.Item onClick={run}>{label}</Menu.Item>;
  return (
    <>
      {item(value !== saved && (declared || saved !== null), "Undo my change", () => onReplace(saved))}
      {item(declared && value !== null, hasDefault ? "Reset to default" : "Clear the value", () => onReplace(null))}
      {item(value === null && hasDefault && control === "text", "Edit the default", () => onReplace(descriptor.default ?? ""))}
      {item(value !== "" && (usual === "text" || usual === "secret"), "Set empty string", () => onReplace(""))}
      {item(control !== "text" && !sensitive && descriptor.expressions !== "NONE", "Write an expression", onWriteText)}
      {item(parameters.length > 0, "Use a parameter", pickParameter)}
      {item(groupId !== "", known === undefined || isReference ? "New parameter" : "Convert to parameter", makeParameter)}
      <Menu.Item disabled={sensitive} onClick={showPrevious}>
        Previous values
      </Menu.Item>
      {!declared && !readOnly && value !== null && (
        <Menu.Item c="var(--danger)" onClick={() => onReplace(null)}>
          Remove
        </Menu.Item>
      )}
    </>
  );
}
