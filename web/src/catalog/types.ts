import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import { shortType } from "../api/kinds";
import type { ControllerServiceDefinition, ProcessorDefinition } from "../api/schema";

/** A type of processor or service, with all that it declares. */
export type CatalogType = { name: string; tags: string[]; description: string } & (
  | { kind: "processor"; definition: ProcessorDefinition }
  | { kind: "service"; definition: ControllerServiceDefinition }
);

function listing({ type, tags = [], typeDescription }: ControllerServiceDefinition) {
  return { name: shortType(type), tags: [...new Set(tags.map((tag) => tag.toLowerCase()))], description: typeDescription };
}

async function readTypes(): Promise<CatalogType[]> {
  const { runtimeManifest } = await call("GET /nifi-api/flow/runtime-manifest");
  return runtimeManifest.bundles
    .flatMap(({ componentManifest: { processors, controllerServices } }): CatalogType[] => [
      ...processors.map((definition) => ({ kind: "processor" as const, definition, ...listing(definition) })),
      ...controllerServices.map((definition) => ({ kind: "service" as const, definition, ...listing(definition) })),
    ])
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Every type, by name. They are compiled into the server, so they are read once. */
export const typesQuery = { queryKey: ["types"], queryFn: readTypes, staleTime: Infinity, gcTime: Infinity };

export function useTypes(): UseQueryResult<CatalogType[]> {
  return useQuery(typesQuery);
}

export function provides({ definition }: CatalogType, api: string): boolean {
  return definition.providedApiImplementations?.some(({ type }) => type === api) ?? false;
}

export const inputRequirements: Record<string, string> = {
  INPUT_REQUIRED: "Needs an incoming connection",
  INPUT_ALLOWED: "Works with or without an incoming connection",
  INPUT_FORBIDDEN: "Takes no incoming connection",
};

/** Stands in an address of the documentation where a type's name would. */
export const functionsTopic = "expression-language";
