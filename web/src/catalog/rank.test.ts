import { expect, test } from "vitest";
import { commonTags, rank } from "./rank";

const types = [
  { name: "AttributesToJSON", tags: ["json", "attributes"], description: "Writes attributes." },
  { name: "ConvertRecord", tags: ["json", "csv"], description: "Changes the format of records." },
  { name: "FetchFile", tags: ["files", "get"], description: "Reads the file that a FlowFile names." },
  { name: "GenerateFlowFile", tags: ["test"], description: "Makes FlowFiles, such as JSON for tests." },
  { name: "GetFile", tags: ["files", "get"], description: "Takes files from a directory." },
  { name: "GetFileResource", tags: ["files"], description: "Reads a resource." },
  { name: "SplitJson", tags: ["json"], description: "Splits an array." },
];
const found = (query: string, recent?: string[]) => rank(types, query, recent).map(({ name }) => name);

test.each([
  ["getf", ["GetFile", "GetFileResource"]],
  ["get file", ["GetFile", "GetFileResource", "FetchFile"]],
  ["file get", ["GetFile", "GetFileResource", "FetchFile"]],
  ["JSON", ["SplitJson", "AttributesToJSON", "ConvertRecord", "GenerateFlowFile"]],
  ["gff", ["GenerateFlowFile"]],
  ["directory", ["GetFile"]],
  ["org.apache.nifi.processors.standard.SplitJson", ["SplitJson"]],
  ["json (", []],
])("%s finds %j", (query, names) => {
  expect(found(query)).toEqual(names);
});

test("recent types lead among equals, but not past a better match", () => {
  expect(found("", ["SplitJson", "GetFile"]).slice(0, 3)).toEqual(["SplitJson", "GetFile", "AttributesToJSON"]);
  expect(found("getf", ["GetFileResource"])[0]).toBe("GetFileResource");
  expect(found("getfile", ["GetFileResource"])[0]).toBe("GetFile");
});

test("offers the tags that narrow a list", () => {
  expect(commonTags(types, 3)).toEqual(["files", "json", "get"]);
  expect(commonTags(rank(types, "getf"), 3)).toEqual(["get"]);
});
