import { expect, test } from "vitest";
import { lookOf } from "./condition";
import { processor } from "./fixtures";

test("a shape is invalid only with a reason, unless the user may not read that", () => {
  const shape = { ...processor("a"), state: "ENABLED" };
  const status = { id: "a", kind: "processor", runStatus: "Invalid" };
  expect(lookOf({ ...shape, problems: ["no directory"] }, status)).toMatchObject({ label: "Invalid", detail: "no directory" });
  expect(lookOf(shape, status).label).toBe("Stopped");
  expect(lookOf({ ...shape, hidden: true }, status).label).toBe("Invalid");
});
