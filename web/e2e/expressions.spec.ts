// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are NiFi's expressions
import { expect, look, test } from "./support/test";
import { configure, field, pickSample, runOnce } from "./support/trials";

const flow = (properties: Record<string, string>) => `
parameterContext: Local
parameterContexts:
  Shared: {parameters: {region: {value: eu, description: Where the data is kept}}}
  Local: {inherits: [Shared], parameters: {limit: "10", token: {sensitive: true, value: hunter2}}}
processors:
  Make:
    type: GenerateFlowFile
    schedule: 1 hour
    properties: {Custom Text: hello, filename: orders.csv, customer: Acme, "order id": "17"}
    to: Stamp
  Stamp:
    type: UpdateAttribute
    properties: ${JSON.stringify(properties)}
    terminate: success
`;

test("an expression is completed, explained and tried on a real FlowFile", async ({ page, server }) => {
  await server.apply(flow({ target: "x", other: "${customer:toLower()}/#{region}/${now():format('yyyy')}" }));
  await runOnce(server, "Make", "Stamp", (samples) => samples.length === 1);
  await page.goto("");
  const { dialog, saved } = await configure(page, server, "Stamp");
  const target = field(page, "target");
  const result = page.getByRole("status", { name: "Result of target" });
  const option = (name: RegExp) => page.getByRole("option", { name });
  const accept = async (name: RegExp) => {
    await expect(option(name).first()).toHaveAttribute("aria-selected", "true");
    await page.keyboard.press("Enter");
  };

  const plain = field(page, "Stateful Variables Initial Value");
  await plain.fill("${a}");
  await expect(dialog.getByText("Expressions are not evaluated here")).toBeVisible();
  await plain.fill("${a}#{limit}");
  await expect(page.getByRole("status", { name: "Result of Stateful" })).toHaveText("${a}10");

  await target.fill("");
  await page.keyboard.type("#{");
  await expect(option(/^token/)).toHaveText("tokensensitive");
  await page.keyboard.type("reg");
  await expect(page.getByText("Inherited from Shared.")).toBeVisible();
  await accept(/^region/);
  await page.keyboard.type("/${");
  await expect(option(/^customer/)).toContainText("Acme");
  await page.keyboard.type("ord");
  await accept(/^order id/);
  await page.keyboard.type("}/${filename:substringB");
  await expect(page.getByText("What comes before the first marker")).toBeVisible();
  await look(page, "expression-completion");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("listbox")).toBeHidden();
  await expect(dialog.getByText("Your changes are not applied yet")).toBeHidden();
  await page.keyboard.press("Control+Space");
  await accept(/^substringBefore ?\(/);
  await page.keyboard.type("'.'):toUper()}");
  await expect(target).toHaveAccessibleDescription(/Column 57: unknown function "toUper"/);
  await expect(dialog.getByText('Column 57: unknown function "toUper"')).toHaveCount(1);
  await expect(target.locator("[class*=mistake]")).toHaveText("toUper");
  await look(page, "expression-error");

  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("p");
  await accept(/^toUpper/);
  await expect(target).toHaveText("#{region}/${'order id'}/${filename:substringBefore('.'):toUpper()}");
  await expect(result).toHaveText("eu/17/ORDERS");
  await expect(result).toBeInViewport();
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("tooltip").filter({ hasText: "The subject in upper case." })).toBeVisible();
  await expect(page.getByRole("button", { name: "Sample: queued orders.csv" })).toBeVisible();
  await look(page, "expression-result");

  // The sample leaves its queue, and is followed into provenance.
  await runOnce(server, "Stamp", "Stamp", (samples) => samples.length === 1 && "eventId" in samples[0].ref);
  await page.keyboard.press("End");
  await page.keyboard.type("-${fileSize}");
  await expect(result).toHaveText("eu/17/ORDERS-5");
  await expect(page.getByRole("button", { name: "Sample: past input orders.csv" })).toBeVisible();

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("menuitem", { name: /orders.csv/ })).toBeVisible();
  await expect(page.locator("[role=menu]:focus-within")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: /^Sample:/ })).toBeFocused();
  await pickSample(page, "Type a FlowFile");
  await field(page, "Value of attribute 1").fill("typed.txt");
  await page.getByRole("button", { name: "Add attribute" }).click();
  await page.keyboard.type("order id");
  await field(page, "Value of attribute 2").fill("9");
  await field(page, "Content").fill("abc");
  await look(page, "sample-typed");
  await page.getByRole("button", { name: "Use as sample" }).click();
  await expect(result).toHaveText("eu/9/TYPED-3");
  await expect(target).toBeFocused();

  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect((await saved()).properties.target).toBe(
    "#{region}/${'order id'}/${filename:substringBefore('.'):toUpper()}-${fileSize}",
  );
});

test("text is kept exactly, and the keys are those of a form", async ({ page, server }) => {
  const untouched = " a\tb\r\nc\rd\n";
  await server.apply(flow({ blanks: "x", crlf: "one\r\ntwo", lines: "first", untouched }));
  await page.goto("");
  const { dialog, saved } = await configure(page, server, "Stamp");

  await field(page, "blanks").fill("  a b\t ");
  await expect(field(page, "blanks").locator("[class*=space], [class*=tab]")).toHaveCount(4);
  await page.keyboard.press("Tab");
  await expect(field(page, "blanks")).not.toBeFocused();

  await field(page, "crlf").press("Control+Home");
  await page.keyboard.press("End");
  await page.keyboard.type("!\nand");

  await field(page, "untouched").click();
  await field(page, "lines").press("End");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("${a}\n");
  await expect(page.getByRole("button", { name: "Sample: an empty FlowFile" })).toBeVisible();
  await look(page, "expression-blanks");
  await page.keyboard.press("Control+Enter");
  await expect(dialog).toBeHidden();
  expect((await saved()).properties).toMatchObject({
    blanks: "  a b\t ",
    crlf: "one!\r\nand\r\ntwo",
    lines: "first\n${a}\n",
    untouched,
  });
});

test("in a long form, a field gets its editor when it is needed", async ({ page, server }) => {
  const names = Array.from({ length: 50 }, (_, at) => `p${100 + at}`);
  await server.apply(flow(Object.fromEntries(names.map((name) => [name, `\${${name}}`]))));
  await page.goto("");
  const { dialog, saved } = await configure(page, server, "Stamp");
  await expect(field(page, "p149")).toBeAttached();
  expect(await dialog.locator(".cm-editor").count()).toBeLessThan(30);

  await field(page, "p149").fill("replaced");
  await field(page, "p130").focus();
  await page.keyboard.type(" and more");
  await page.keyboard.press("Enter");
  await expect(dialog).toBeHidden();
  expect((await saved()).properties).toMatchObject({ p130: "${p130} and more", p131: "${p131}", p149: "replaced" });
});
