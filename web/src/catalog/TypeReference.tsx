import { Anchor, Badge, Code, Group, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { shortType } from "../api/kinds";
import { useRead } from "../api/reads";
import type { ControllerServiceDefinition, DocumentedName, PropertyDefinition } from "../api/schema";
import { Loaded } from "../ui/Loaded";
import { links } from "../ui/location";
import classes from "./documentation.module.css";
import { Markdown } from "./Markdown";
import { type CatalogType, inputRequirements, provides, useTypes } from "./types";

const scopes: Record<string, string> = {
  FLOWFILE_ATTRIBUTES: "Evaluated for each FlowFile",
  ENVIRONMENT: "Evaluated without a FlowFile",
};

export function TypeReference({ type }: { type: CatalogType }): ReactNode {
  const { definition } = type;
  const processor = type.kind === "processor" ? type.definition : undefined;
  const properties = Object.values(definition.propertyDescriptors ?? {});
  const traits = [
    processor && inputRequirements[processor.inputRequirement],
    processor?.triggerSerially && "Runs as one task",
    processor?.sideEffectFree && "Changes nothing outside the flow",
    ...(definition.providedApiImplementations ?? []).map((api) => `Provides ${shortType(api.type)}`),
  ];
  return (
    <>
      <header>
        <h2>{type.name}</h2>
        <Text size="xs" c="dimmed" ff="monospace">
          {definition.type}
        </Text>
        <Text mt="sm">{type.description}</Text>
        <Text size="sm" c="dimmed" mt={4}>
          {traits.filter(Boolean).join(" · ")}
        </Text>
        <Group gap={6} mt="sm">
          {type.tags.map((tag) => (
            <Badge key={tag} variant="default" tt="none" fw={500}>
              {tag}
            </Badge>
          ))}
        </Group>
      </header>
      <Section
        title="Properties"
        head={["Property", "Description", "Default"]}
        body={properties.map((property) => [
          <PropertyName key="name" property={property} />,
          <PropertyHelp key="help" property={property} all={properties} />,
          property.defaultValue !== undefined && <Code key="default">{labelOf(property, property.defaultValue) || '""'}</Code>,
        ])}
      />
      <Section
        title="Dynamic properties"
        head={["Name", "Description", "Value"]}
        body={(definition.dynamicProperties ?? []).map(({ name, value, description, expressionLanguageScope }) => [
          name,
          <>
            {description}
            <Note label="Expressions">{scopes[expressionLanguageScope]}</Note>
            <Note label="Sensitive">{definition.supportsSensitiveDynamicProperties && "Allowed"}</Note>
          </>,
          value,
        ])}
      />
      {processor && (
        <>
          <Names
            title="Relationships"
            names={[...processor.supportedRelationships, processor.dynamicRelationship ?? []].flat()}
          />
          <Names title="Attributes read" names={processor.readsAttributes} />
          <Names title="Attributes written" names={processor.writesAttributes} />
        </>
      )}
      {definition.stateful && (
        <section>
          <h3>State</h3>
          {definition.stateful.description}
          <Note label="Scope">{definition.stateful.scopes.join(", ").toLowerCase()}</Note>
        </section>
      )}
      {definition.additionalDetails && <Details definition={definition} />}
    </>
  );
}

function Section({ title, head, body }: { title: string; head: string[]; body: ReactNode[][] }): ReactNode {
  if (body.length === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <Table aria-label={title} className={classes.table} data-declared data={{ head, body }} />
    </section>
  );
}

function Names({ title, names = [] }: { title: string; names?: DocumentedName[] }): ReactNode {
  return (
    <Section title={title} head={["Name", "Description"]} body={names.map(({ name, description }) => [name, description])} />
  );
}

function Note({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    children && (
      <Text size="xs" c="dimmed" mt={4}>
        {label}: {children}
      </Text>
    )
  );
}

function labelOf(property: PropertyDefinition | undefined, value: string): string {
  return property?.allowableValues?.find((choice) => choice.value === value)?.displayName ?? value;
}

function PropertyName({ property: { displayName, required, sensitive } }: { property: PropertyDefinition }): ReactNode {
  return (
    <>
      {displayName}
      <Text size="xs" c="dimmed">
        {[required && "Required", sensitive && "Sensitive"].filter(Boolean).join(" · ")}
      </Text>
    </>
  );
}

function PropertyHelp({ property, all }: { property: PropertyDefinition; all: PropertyDefinition[] }): ReactNode {
  const choices = property.allowableValues ?? [];
  const explained = choices.some(({ description }) => description);
  const conditions = (property.dependencies ?? []).map(({ propertyName, propertyDisplayName, dependentValues }) => {
    const other = all.find(({ name }) => name === propertyName);
    return `${propertyDisplayName} is ${dependentValues?.map((value) => labelOf(other, value)).join(" or ") || "set"}`;
  });
  return (
    <>
      {property.description}
      {explained && (
        <ul className={classes.choices}>
          {choices.map(({ value, displayName, description }) => (
            <li key={value}>
              <Code>{displayName}</Code> {description}
            </li>
          ))}
        </ul>
      )}
      <Note label="Choices">{!explained && choices.map(({ displayName }) => displayName).join(", ")}</Note>
      <Note label="Expressions">{scopes[property.expressionLanguageScope]}</Note>
      <Note label="Counts only when">{conditions.join(", and ")}</Note>
      {property.typeProvidedByValue && <Providers api={property.typeProvidedByValue.type} />}
    </>
  );
}

function Providers({ api }: { api: string }): ReactNode {
  const providers = (useTypes().data ?? []).filter((type) => provides(type, api));
  return (
    <Note label="Service">
      {providers.length === 0 && `${shortType(api)}, which no type provides`}
      {providers.map(({ name, definition }) => (
        <Anchor key={definition.type} inherit underline="always" mr={8} href={links.documentation(definition.type)}>
          {name}
        </Anchor>
      ))}
    </Note>
  );
}

function Details({ definition: { group, artifact, version, type } }: { definition: ControllerServiceDefinition }): ReactNode {
  const read = useRead(
    "GET /nifi-api/flow/additional-details/{group}/{artifact}/{version}/{type}",
    { group, artifact, version, type },
    { refresh: "never" },
  );
  return (
    <section>
      <h3>Details</h3>
      <Loaded read={read}>{({ additionalDetails }) => <Markdown text={additionalDetails} />}</Loaded>
    </section>
  );
}
