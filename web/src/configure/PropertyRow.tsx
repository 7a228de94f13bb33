import { memo, type NamedExoticComponent, type ReactNode, useState } from "react";
import type { FormParameter, FormService } from "../api/schema";
import { formatJson } from "../content/read/json";
import { open } from "../dialogs";
import type { Language } from "../expression/code/tokens";
import { links } from "../ui/location";
import { isNamedByPath } from "./code";
import classes from "./configure.module.css";
import { mask, soleParameter } from "./fields";
import { LeaveLink } from "./LeaveLink";
import { type Control, choiceFor, PropertyControl, usualControl, type Whereabouts } from "./PropertyControl";
import { PropertyMenu } from "./PropertyMenu";
import type { Property } from "./properties";
import { Row } from "./Row";
import { NoteButton, ServiceNote } from "./ServiceNote";

export interface PropertyRowProps extends Property, Whereabouts {
  componentId: string;
  value: string | null;
  saved: string | null;
  sensitive: boolean;
  problem?: string;
  language?: Language;
  /** The service that reads the sample. */
  reader?: string;
  readOnly: boolean;
  services: FormService[];
  parameters: FormParameter[];
  contextId?: string;
  onSet: (name: string, value: string | null) => void;
}

const scopes: Record<string, string> = {
  ENVIRONMENT: "Takes Expression Language, without a FlowFile's attributes",
  FLOWFILE_ATTRIBUTES: "Takes Expression Language, with a FlowFile's attributes",
};

/** Whether a value is beyond what the usual control can show. */
function needsText({ descriptor, value }: PropertyRowProps, usual: Control): boolean {
  if (value === null || usual === "secret") return false;
  return usual === "choice" ? !choiceFor(descriptor, value) : /[#$]\{/.test(value);
}

function PropertyFields(props: PropertyRowProps): ReactNode {
  const { name, descriptor, declared, value, saved, sensitive, groupId, readOnly } = props;
  // The control stays as it is while the user types, whatever the text passes through.
  const [held, setHeld] = useState<Control>();
  const usual = usualControl(descriptor, sensitive);
  const listed = usual === "choice" || usual === "service";
  const control = (listed && held !== "text" ? undefined : held) ?? (needsText(props, usual) ? "text" : usual);
  const services = props.services.filter(({ provides }) => descriptor.service && provides.includes(descriptor.service));
  const service = services.find(({ references }) => value !== null && references.includes(value));
  const scope = scopes[descriptor.expressions];
  const parameter = soleParameter(value);
  const { language, reader } = props;
  const code = language && { language, reader, from: isNamedByPath(props) ? name : undefined };
  const formatted = language === "jolt" && value && !readOnly ? formatJson(value) : undefined;
  const removed = !declared && value === null && saved !== null;

  const change = (next: string | null) => {
    setHeld(control);
    // Choosing the default again leaves an unset property as it was.
    props.onSet(name, control === "choice" && declared && saved === null && next === descriptor.default ? null : next);
  };
  const replace = (next: string | null) => {
    setHeld(undefined);
    props.onSet(name, next);
  };
  const makeService = async () => {
    const id = await open.newService({ groupId: groupId || "controller", serviceApi: descriptor.service });
    if (id) replace(id);
  };
  const blank = (sensitive && saved === mask) || saved === "" ? saved : declared ? null : "";

  const notes = [
    !sensitive && value?.trim() === "" && value !== "" && <span key="space">White space only: {JSON.stringify(value)}</span>,
    descriptor.unsupported && <span key="unsupported">Not supported: {descriptor.unsupported}</span>,
    service && <ServiceNote key="service" service={service} />,
    descriptor.service && !readOnly && (
      <NoteButton key="new" onClick={makeService}>
        New service
      </NoteButton>
    ),
    formatted && formatted.trim() !== value?.trim() && (
      <NoteButton key="format" onClick={() => change(formatted.trim())}>
        Format
      </NoteButton>
    ),
    parameter && props.contextId && (
      <LeaveLink key="parameter" to={links.parameters(props.contextId, parameter)}>
        Go to parameter
      </LeaveLink>
    ),
  ].filter(Boolean);

  return (
    <Row
      label={name}
      help={declared ? descriptor.description : sensitive && "Sensitive"}
      required={declared && descriptor.required}
      edited={value !== saved}
      tags={
        <>
          {scope && (
            <span className={classes.tag} title={scope} role="img" aria-label={scope}>
              EL
            </span>
          )}
          {value === null && descriptor.default !== undefined && <span className={classes.tag}>Default</span>}
        </>
      }
      problem={props.problem}
      readOnly={readOnly}
      note={!removed && notes.length > 0 && notes}
      actions={
        <PropertyMenu row={props} control={control} usual={usual} onReplace={replace} onWriteText={() => setHeld("text")} />
      }
    >
      {(wiring) =>
        removed ? (
          <div className={classes.removed}>
            Will be removed. <NoteButton onClick={() => replace(saved)}>Keep it</NoteButton>
          </div>
        ) : (
          <PropertyControl
            {...props}
            control={control}
            wiring={wiring}
            blank={blank}
            code={code}
            services={services}
            service={service}
            onChange={change}
          />
        )
      }
    </Row>
  );
}

/** A key press in one property draws only that one again. */
export const PropertyRow: NamedExoticComponent<PropertyRowProps> = memo(PropertyFields);
