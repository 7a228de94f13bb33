import { expect, test } from "vitest";
import type { Descriptor, Form } from "../api/schema";
import { type Fields, fieldsOf, labelOf, requestOf, soleParameter } from "./fields";
import { propertiesOf } from "./properties";

const saved = fieldsOf({
  component: { name: "Route" },
  config: { properties: { "a:b": "1" }, retryCount: 10, autoTerminatedRelationships: ["failure", "original"] },
} as unknown as Form);

function request(changes: Partial<Fields>) {
  return requestOf(changes, { ...saved, ...changes } as Fields);
}

test("a request has only what changed, but each list whole", () => {
  expect(request({})).toEqual({ config: {} });
  expect(request({ name: "", retryCount: "3", "property:a:b": null, "property:c": "" })).toEqual({
    name: "",
    config: { retryCount: 3, properties: { "a:b": null, c: "" } },
  });
  expect(request({ "terminate:failure": null, "terminate:x": true }).config).toEqual({
    autoTerminatedRelationships: ["original", "x"],
  });
});

test("fields and references are read whatever their names hold", () => {
  expect(["property:a:b", "retry:failure", "retryCount"].map(labelOf)).toEqual(["a:b", "failure (retry)", "Retry attempts"]);
  expect(["#{a b}", "#{'a b'}", "#{a}#{b}", "x#{a}"].map(soleParameter)).toEqual(["a b", "a b", undefined, undefined]);
});

test("a property shows while the whole chain of its dependencies holds", () => {
  const properties = [
    { name: "Mode", default: "off" },
    { name: "User", dependsOn: [{ property: "Mode", values: ["Basic"] }] },
    { name: "Password", dependsOn: [{ property: "User" }] },
  ] as Descriptor[];
  const shown = (changes: Partial<Fields>) =>
    propertiesOf({ declaration: { properties } } as Form, { ...saved, ...changes } as Fields).map(({ name }) => name);
  expect(shown({ "property:User": "me" })).toEqual(["Mode", "a:b"]);
  expect(shown({ "property:Mode": "basic" })).toEqual(["Mode", "User", "a:b"]);
  expect(shown({ "property:Mode": "#{mode}", "property:User": "me" })).toEqual(["Mode", "User", "Password", "a:b"]);
});
