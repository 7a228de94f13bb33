import type { ControllerServiceEntity, ControllerServiceReferencingComponentEntity, Revision } from "../api/schema";

/** A processor or a service that depends on a service or a parameter. */
export interface User {
  id: string;
  kind: "processor" | "service";
  name: string;
  /** NiFi's word, such as RUNNING or DISABLED. It is empty if the user may not read the component. */
  state: string;
  /** Its type, or where it is. */
  detail?: string;
  problems: string[];
  /** How many services lie between. */
  depth?: number;
  revision?: Revision;
}

export function isActive(state = ""): boolean {
  return state === "RUNNING" || state === "ENABLED" || state === "ENABLING";
}

/** All that uses a service, directly or through others. Each comes once, after a service that it uses. */
export function usersOf(service: ControllerServiceEntity): User[] {
  const users = new Map<string, User>();
  const visit = (entities: ControllerServiceReferencingComponentEntity[] = [], depth = 0) => {
    for (const { id = "", component, revision } of entities) {
      if (id !== service.id && !users.has(id)) {
        const kind = component?.referenceType === "ControllerService" ? "service" : "processor";
        const { name = id, state = "", type: detail, validationErrors: problems = [] } = component ?? {};
        users.set(id, { id, kind, name, state, detail, problems, depth, revision });
      }
      visit(component?.referencingComponents, depth + 1);
    }
  };
  visit(service.component?.referencingComponents);
  return [...users.values()];
}
