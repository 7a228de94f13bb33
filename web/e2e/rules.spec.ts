// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are NiFi's expressions
import { expect, look, test } from "./support/test";
import { configure, field, runOnce } from "./support/trials";

const fromNiFi = `<criteria>
    <flowFilePolicy>USE_CLONE</flowFilePolicy>
    <rules>
        <actions>
            <attribute>priority</attribute>
            <id>a1</id>
            <value>&lt;high&gt;</value>
        </actions>
        <comments>Agreed with billing</comments>
        <conditions>
            <expression>\${total:gt(1000)}</expression>
            <id>c1</id>
        </conditions>
        <id>r1</id>
        <name>Large orders</name>
    </rules>
</criteria>`;

const flow = (xml: string) => `
processors:
  Make: {type: GenerateFlowFile, schedule: 1 hour, properties: {filename: order.json, total: "250", country: FR}, to: Classify}
  Classify: {type: UpdateAttribute, annotationData: ${JSON.stringify(xml)}, terminate: success}
`;

test("rules are added, copied, ordered, found and tried on the sample", async ({ page, server }) => {
  await server.apply(flow(fromNiFi));
  await runOnce(server, "Make", "Classify", (samples) => samples.length === 1);
  await page.goto("");
  const { dialog, saved } = await configure(page, server, "Classify", "Rules");
  const rules = dialog.getByRole("listbox", { name: "Rules" }).getByRole("option");
  const press = (name: string) => dialog.getByRole("button", { name, exact: true }).click();
  await expect(rules).toHaveText(["1Large ordersNo match"]);
  await expect(field(page, "Value of action 1")).toHaveText("<high>");
  await expect(field(page, "Condition 1")).toHaveAccessibleDescription("False");

  await press("Add rule");
  await page.keyboard.type("Abroad");
  await expect(rules.last()).toHaveText("2AbroadUnfinished");
  await field(page, "Condition 1").fill("${country}");
  await expect(dialog.getByText("A condition is one expression").first()).toBeVisible();
  await field(page, "Condition 1").fill("${country:equals('DE'):not()}");
  await press("Add condition");
  await page.keyboard.insertText("${total:lt(500)}");
  await field(page, "Attribute of action 1").fill("shipping");
  await field(page, "Value of action 1").fill("to ${country} & on");
  await expect(field(page, "Condition 2")).toHaveAccessibleDescription("True");
  await expect(rules.last()).toHaveText("2AbroadMatches");

  await press("Copy rule");
  await field(page, "Value of action 1").fill("by air");
  await press("Move rule up");
  await expect(rules).toHaveText([/Large/, /Copy of Abroad/, /3Abroad/]);
  await rules.last().dragTo(rules.first());
  await expect(rules).toHaveText([/1Abroad/, /Large/, /Copy/]);
  await dialog.getByRole("listbox", { name: "Rules" }).press("Alt+ArrowDown");
  await expect(rules).toHaveText([/Large/, /2Abroad/, /Copy/]);
  await press("Delete rule");
  await expect(rules).toHaveText([/Large/, /Copy/]);
  await expect(dialog.getByRole("listbox", { name: "Rules" })).toBeFocused();
  await press("Put it back");
  await expect(rules).toHaveText([/Large/, /2AbroadMatches/, /Copy/]);
  await look(page, "rules");

  await field(page, "Search rules").fill("BILLING");
  await expect(rules).toHaveText([/Large/]);
  await dialog.getByRole("combobox", { name: "FlowFile policy" }).click();
  await page.getByRole("option", { name: "Use original" }).click();

  await dialog.getByRole("tab", { name: "Preview" }).click();
  await expect(dialog.getByRole("button", { name: "success 1" })).toBeVisible();
  await expect(dialog.getByRole("row", { name: /shipping/ })).toContainText("by air");
  await press("Apply");
  await expect(dialog).toBeHidden();
  const { annotationData } = await saved();
  expect(annotationData).toContain(fromNiFi.replace("USE_CLONE", "USE_ORIGINAL").replace("</criteria>", ""));
  expect(annotationData).toContain("<value>to ${country} &amp; on</value>");
});

test("XML that the form cannot read is kept, and can be mended", async ({ page, server }) => {
  const broken = fromNiFi.replace("</name>", "</nam>");
  await server.apply(flow(broken));
  await page.goto("");
  const { dialog, saved } = await configure(page, server, "Classify", "Rules");
  await expect(dialog.getByText("so it is kept as it is. Line 15")).toBeVisible();
  await expect(field(page, "Rules as XML")).toHaveValue(broken);
  await look(page, "rules-xml");

  await field(page, "Rules as XML").fill(fromNiFi);
  await dialog.getByText("Form", { exact: true }).click();
  await expect(field(page, "Rule name")).toHaveValue("Large orders");
  await dialog.getByRole("button", { name: "Delete rule" }).click();
  await expect(dialog.getByText("No rules yet.")).toBeVisible();
  await look(page, "rules-empty");
  await dialog.getByRole("button", { name: "Apply", exact: true }).click();
  await expect(dialog).toBeHidden();
  expect((await saved()).annotationData ?? "").toBe("");
});
