import { expect, test } from "vitest";
import type { ParameterContextEntity } from "../api/schema";
import { contextFields, contextRequest, mask, rowsOf, settingWith, standIn } from "./changes";

const parameters = [
  { name: "host", value: "db" },
  { name: "keys", value: "/data/assets/keys.p12", referencedAssets: [{ id: "k", name: "keys.p12" }] },
  { name: "port", value: "5432", inherited: true },
  { name: "name", value: mask, sensitive: true },
];
const context = {
  component: { name: "Live", parameters: parameters.map((parameter) => ({ parameter })) },
} as ParameterContextEntity;

test("a draft has a context's own parameters, apart from its own fields", () => {
  const fields = contextFields(context);
  expect(fields.name).toBe("Live");
  expect(fields["parameter:port"]).toBeUndefined();
  expect(fields["parameter:keys"]).toEqual(settingWith({ assets: [{ id: "k", name: "keys.p12" }] }));
});

test("a request tells empty from unset from deleted", () => {
  const changes = { "parameter:a": settingWith({ value: "" }), "parameter:b": settingWith({}), "parameter:c": null };
  expect(contextRequest("id", changes).parameters?.map(({ parameter }) => parameter)).toEqual([
    { name: "a", description: "", sensitive: false, value: "" },
    { name: "b", description: "", sensitive: false, valueRemoved: true },
    { name: "c" },
  ]);
});

test("rows say what the draft does to each parameter", () => {
  const text = settingWith({ value: "x" });
  const rows = rowsOf(context, {
    "parameter:host": text,
    "parameter:keys": null,
    "parameter:port": text,
    "parameter:user": text,
  });
  expect(rows.map(({ name, change }) => [name, change])).toEqual([
    ["host", "Changed"],
    ["keys", "Deleted"],
    ["port", "Overrides"],
    ["name", undefined],
    ["user", "New"],
  ]);
});

test("a secret that was typed is not shown", () => {
  expect(standIn(settingWith({ value: "hunter2", sensitive: true }))).toBe("New sensitive value");
});
