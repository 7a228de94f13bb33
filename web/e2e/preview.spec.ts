// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are NiFi's expressions
import { expect, look, test } from "./support/test";
import { configure, field, pickSample, runOnce } from "./support/trials";

const flow = `
processors:
  Make:
    type: GenerateFlowFile
    schedule: 1 hour
    properties: {Custom Text: "red colour\\ngreen colour\\nblue color", filename: paints.txt}
    to: [Replace, Split, Count, Write]
  Replace:
    type: ReplaceText
    properties: {Search Value: colour, Replacement Value: hue}
    terminate: [success, failure]
  Split: {type: SplitText, properties: {Line Split Count: 1}, terminate: [splits, original, failure]}
  Count:
    type: UpdateAttribute
    properties: {Store State: Store state locally, Stateful Variables Initial Value: "0", seen: "\${getStateValue('seen'):plus(1)}"}
    terminate: success
  Write: {type: PutFile}
`;

test.beforeEach(async ({ page, server }) => {
  await server.apply(flow);
  await runOnce(server, "Make", "Replace", (samples) => samples.length === 1);
  await page.goto("");
});

test("a preview follows the draft and the sample, and changes nothing", async ({ page, server }) => {
  const { dialog, saved } = await configure(page, server, "Replace", "Preview");
  const preview = dialog.getByRole("region", { name: "Preview" });
  const after = preview.getByLabel("Content after", { exact: true });
  await expect(preview.getByRole("button", { name: "success 1" })).toBeVisible();
  await expect(preview.getByLabel("Content before", { exact: true })).toContainText("green colour");
  await expect(after).toContainText("green hue");

  await field(page, "Replacement Value").fill("${filename}");
  await expect(after).toContainText("green paints.txt");
  await look(page, "preview");
  await expect(preview.getByRole("table")).toHaveCount(0);
  await preview.getByRole("button", { name: "Show the attributes" }).click();
  await expect(preview.getByRole("table", { name: "Attributes after" })).toContainText("paints.txt");
  await preview.getByRole("button", { name: "Hide the attributes" }).click();
  await preview.getByRole("checkbox", { name: "Mark the content's differences" }).check();
  await expect(preview.locator(".cm-mergeView")).toContainText("green paints.txt");
  await look(page, "preview-differences");
  await preview.getByRole("checkbox", { name: "Mark the content's differences" }).uncheck();

  await preview.getByRole("button", { name: /^Sample:/ }).click();
  await expect(page.getByRole("menuitem", { name: /paints.txt/ })).toHaveAttribute("aria-current", "true");
  await look(page, "sample-menu");
  await page.getByRole("menuitem", { name: "Edit a copy of this one" }).click();
  await expect(field(page, "Content")).toHaveValue(/^red colour/);
  await field(page, "Content").fill("<b>no colour</b>");
  await page.getByRole("button", { name: "Use as sample" }).click();
  await expect(after).toContainText("<b>no paints.txt</b>");
  await field(page, "Replacement Value").click();
  await expect(dialog.getByRole("button", { name: "Sample: a typed FlowFile" })).toHaveCount(2);

  await field(page, "Search Value").fill("(open");
  await expect(preview.getByRole("alert")).toContainText("Search Value");
  await look(page, "preview-failure");
  await field(page, "Search Value").fill("no");
  await expect(after).toContainText("<b>paints.txt colour</b>");
  await pickSample(page, /paints.txt/);
  await expect(preview.getByText("The content is the same")).toBeVisible();
  expect((await saved()).properties["Search Value"]).toBe("colour");
});

test("a preview shows several outputs, state, a source, and why there is none", async ({ page, server }) => {
  const preview = page.getByRole("region", { name: "Preview" });
  const after = preview.getByLabel("Content after", { exact: true });
  const close = () => page.getByRole("button", { name: "Cancel" }).click();

  await configure(page, server, "Split", "Preview");
  await expect(preview.getByRole("button", { name: "splits 3" })).toHaveAttribute("aria-pressed", "true");
  await preview.getByRole("button", { name: "Next output" }).click();
  await expect(preview.getByText("2 of 3")).toBeVisible();
  await expect(after).toHaveText("green colour");
  await expect(preview.getByRole("row", { name: /fragment.index/ })).toContainText("added2");
  await look(page, "preview-splits");
  await preview.getByRole("button", { name: "original 1" }).click();
  await expect(preview.getByText("The content is the same")).toBeVisible();
  await close();

  await configure(page, server, "Count", "Preview");
  await expect(preview.getByRole("region", { name: "State" })).toContainText("→ 1");
  await expect(preview.getByRole("note")).toContainText("set state fail");
  await look(page, "preview-state");
  await expect(after).toBeHidden();
  await preview.getByRole("button", { name: "Show the content" }).click();
  await expect(after).toContainText("blue color");
  await field(page, "seen").fill("${fileSize:divide(0)}");
  await expect(preview.getByText("The input would stay in its queue.")).toBeVisible();
  await expect(preview.getByRole("region", { name: "Log" })).toContainText("divide");
  await look(page, "preview-kept");
  await close();
  await page.getByRole("button", { name: "Discard changes" }).click();

  await configure(page, server, "Make", "Preview");
  await expect(after).toContainText("blue color");
  await expect(preview.getByRole("heading", { name: "Before" })).toBeHidden();
  await look(page, "preview-source");
  await close();

  await configure(page, server, "Write", "Preview");
  await expect(page.getByText("This type of processor cannot be previewed.")).toBeVisible();
  await look(page, "preview-none");
});
