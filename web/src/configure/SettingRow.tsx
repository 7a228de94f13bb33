import { NumberInput, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { Choice } from "../api/schema";
import { QuantityInput } from "../ui/QuantityInput";
import { ChoiceInput } from "./controls";
import { type Setting, settingLabels } from "./fields";
import { inputProps, Row, type Wiring } from "./Row";
import { type Editor, problemAt } from "./useEditor";

interface Props {
  editor: Editor;
  setting: Setting;
  /** A kind of text, a count with the unit that follows it, or a list. */
  input: "text" | "duration" | { unit: string } | Choice[];
  help?: ReactNode;
  note?: ReactNode;
  /** The type leaves no choice. */
  fixed?: boolean;
  onChange?: (value: string) => void;
}

/** A field that every processor or service has, whatever its type. */
export function SettingRow({ editor, setting, input, help, note, fixed = false, onChange }: Props): ReactNode {
  const { draft } = editor;
  const value = draft.values[setting];
  const set = onChange ?? ((next: string) => draft.set(setting, next));
  const control = (wiring: Wiring) => {
    if (input === "text")
      return <TextInput {...inputProps(wiring)} value={value} onChange={(event) => set(event.target.value)} />;
    if (input === "duration") return <QuantityInput {...inputProps(wiring)} kind="duration" value={value} onChange={set} />;
    if (Array.isArray(input)) {
      // An imported flow can have a value that NiFi once offered.
      const choices = input.some((choice) => choice.value === value) ? input : [...input, { value }];
      return <ChoiceInput wiring={wiring} choices={choices} value={value} onChange={set} />;
    }
    return (
      <NumberInput
        {...inputProps(wiring)}
        allowDecimal={false}
        allowNegative={false}
        maxLength={9 + input.unit.length}
        suffix={input.unit}
        value={value === "" ? "" : Number(value)}
        onChange={(next) => set(String(next))}
      />
    );
  };
  return (
    <Row
      label={settingLabels[setting]}
      help={help}
      note={note}
      edited={setting in draft.changes}
      problem={problemAt(editor, "setting", setting)}
      readOnly={editor.readOnly || fixed}
    >
      {control}
    </Row>
  );
}
