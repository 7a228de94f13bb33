import type { ReactNode } from "react";
import type { Choice, Descriptor, FormService } from "../api/schema";
import { ExpressionInput, type ExpressionInputProps } from "../expression/ExpressionInput";
import type { Code } from "../expression/settings";
import { QuantityInput } from "../ui/QuantityInput";
import { BooleanInput, ChoiceInput, SecretInput } from "./controls";
import { mask } from "./fields";
import { inputProps, type Wiring } from "./Row";

/** Where a property is, for what its expressions and references can see. */
export interface Whereabouts {
  groupId: string;
  processorId?: string;
}

export type Control = "text" | "secret" | "choice" | "service" | "duration" | "data size" | "whole number";

const scopes: Record<string, ExpressionInputProps["scope"]> = { ENVIRONMENT: "environment", FLOWFILE_ATTRIBUTES: "attributes" };

/** The control that suits a property while it holds a plain value. */
export function usualControl({ kind, choices, service }: Descriptor, sensitive: boolean): Control {
  if (sensitive) return "secret";
  if (service) return "service";
  if (choices) return "choice";
  return kind === "duration" || kind === "data size" || kind === "whole number" ? kind : "text";
}

export function choiceFor({ choices }: Descriptor, value: string | null | undefined): Choice | undefined {
  return choices?.find((choice) => choice.value.toLowerCase() === value?.toLowerCase());
}

interface Props extends Whereabouts {
  control: Control;
  wiring: Wiring;
  descriptor: Descriptor;
  value: string | null;
  /** What an emptied box stands for. */
  blank: string | null;
  services: FormService[];
  service?: FormService;
  code?: Code;
  problem?: string;
  onChange: (value: string | null) => void;
}

function placeholderOf(descriptor: Descriptor, value: string | null): string {
  if (value === mask) return "Sensitive value set. Type to replace it";
  if (value === "") return "Empty string set";
  if (descriptor.default === undefined) return "No value set";
  return choiceFor(descriptor, descriptor.default)?.label || descriptor.default || "Empty string";
}

export function PropertyControl(props: Props): ReactNode {
  const { control, wiring, descriptor, value, blank, services, service, groupId, processorId, onChange } = props;
  const placeholder = placeholderOf(descriptor, value);
  const onType = (text: string) => onChange(text || blank);
  switch (control) {
    case "secret":
      return (
        <SecretInput wiring={wiring} typed={value === blank ? "" : (value ?? "")} placeholder={placeholder} onChange={onType} />
      );
    case "service":
      return (
        <ChoiceInput
          wiring={wiring}
          choices={services.map(({ component }) => ({ value: component.id, label: component.name, description: component.type }))}
          value={service?.component.id ?? null}
          placeholder={value === null ? placeholder : `Missing service ${value}`}
          onChange={onChange}
        />
      );
    case "choice": {
      const choices = descriptor.choices ?? [];
      const current = choiceFor(descriptor, value ?? descriptor.default)?.value;
      // Some types spell them True and False.
      const [yes, no] = ["true", "false"].map((word) => choiceFor(descriptor, word)?.value);
      if (current && yes && no && choices.length === 2) {
        return <BooleanInput wiring={wiring} on={current === yes} onChange={(on) => onChange(on ? yes : no)} />;
      }
      return (
        <ChoiceInput wiring={wiring} choices={choices} value={current ?? null} placeholder={placeholder} onChange={onChange} />
      );
    }
    case "text":
      return (
        <ExpressionInput
          {...wiring}
          value={value ?? ""}
          placeholder={placeholder}
          scope={scopes[descriptor.expressions] ?? "none"}
          code={props.code}
          problem={props.problem}
          groupId={groupId}
          processorId={processorId}
          onChange={onType}
        />
      );
    default:
      return (
        <QuantityInput {...inputProps(wiring)} kind={control} value={value ?? ""} placeholder={placeholder} onChange={onType} />
      );
  }
}
