// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are NiFi's expressions
import { expect, test } from "vitest";
import { seeded } from "../seeded";
import { type Criteria, copyOf, newRule, readCriteria, writeCriteria } from "./criteria";
import { Unreadable } from "./xml";

const fromNiFi = `<criteria>
    <flowFilePolicy>USE_ORIGINAL</flowFilePolicy>
    <rules>
        <actions>
            <attribute>note</attribute>
            <id>a1</id>
            <value> &lt;\${n}&gt; &amp; "é"&#13;
two</value>
        </actions>
        <comments></comments>
        <conditions>
            <expression>\${n:equals('1')}</expression>
            <id>c1</id>
        </conditions>
        <id>r1</id>
        <name>first</name>
    </rules>
</criteria>`;

const inRule = (xml: string) => `<criteria><rules>${xml}</rules></criteria>`;

test("NiFi's XML comes back byte for byte", () => {
  expect(readCriteria(fromNiFi).rules[0]?.actions[0]?.value).toBe(' <${n}> & "é"\r\ntwo');
  for (const xml of ["", fromNiFi, `<?xml version="1.0" encoding="UTF-8"?>\n${fromNiFi}\n`]) {
    expect(writeCriteria(readCriteria(xml))).toBe(xml);
  }
});

test("reads every way to write text", () => {
  const [rule] = readCriteria(inRule("<name>a\r\n<![CDATA[<&]]>&#x1F600;&#39;&quot;</name><comments/>")).rules;
  expect([rule?.name, rule?.comments]).toEqual(["a\n<&😀'\"", ""]);
});

test("keeps comments and elements that it does not know", () => {
  const strange = ["<!-- why -->", '<owner team="a">\n<b/></owner>', "<weight>2</weight>"];
  const xml = `<criteria>${strange[0]}<rules>${strange[1]}<actions>${strange[2]}</actions></rules></criteria>`;
  const written = writeCriteria(readCriteria(xml));
  for (const each of strange) expect(written).toContain(each);
  expect(writeCriteria(readCriteria(written))).toBe(written);
});

test.each([
  ["plain words", "one element"],
  ["<criteria/><criteria/>", "one element"],
  ["<other/>", "not in <other>"],
  ["<criteria>\n<rules></criteria>", "Line 2: it is not well-formed"],
  ["<criteria><rules>", "not well-formed"],
  ["<criteria><flowFilePolicy>BOTH</flowFilePolicy></criteria>", "neither"],
  ['<criteria version="2"/>', "has attributes"],
  [inRule("stray"), "holds text"],
  [inRule("<name>a & b</name>"), "Line 1"],
  [inRule("<name>a</name><name>b</name>"), "repeated"],
  [inRule("<name>a<b/></name>"), "more than text"],
  [inRule("<name>&nbsp;</name>"), "more than text"],
  [inRule("<name>&#x110000;</name>"), "more than text"],
])("refuses %j", (xml, reason) => {
  expect(() => readCriteria(xml)).toThrow(Unreadable);
  expect(() => readCriteria(xml)).toThrow(reason);
});

test("rules that lack an id or share one get their own, and so do copies", () => {
  const { rules } = readCriteria("<criteria><rules/><rules><id>x</id></rules><rules><id>x</id></rules></criteria>");
  const made = newRule(rules);
  const copy = copyOf(made, [copyOf(made, [])]);
  expect(new Set([...rules, made, copy, ...made.actions, ...copy.actions].map(({ id }) => id)).size).toBe(7);
  expect([rules[1]?.id, copy.name]).toEqual(["x", "Copy of New rule 2"]);
});

const pieces = ["<", ">", "&", "&amp;", "]]>", "<!--", "</name>", "<x>", " ", "\t", "\r", "\n", "\u0001", "'", '"', "a", "😀"];

test("any text survives writing and reading", () => {
  const random = seeded(7);
  const text = () => Array.from({ length: random(8) }, () => pieces[random(pieces.length)]).join("");
  for (let round = 0; round < 300; round++) {
    const rule = newRule([]);
    const actions = rule.actions.map((action) => ({ ...action, attribute: text(), value: text() }));
    const criteria: Criteria = { ...readCriteria(""), rules: [{ ...rule, name: text(), comments: text(), actions }] };
    expect(readCriteria(writeCriteria(criteria))).toEqual(criteria);
  }
});

test("damaged XML is refused, or else read in a way that can be written", () => {
  const random = seeded(11);
  for (let round = 0; round < 1000; round++) {
    const at = random(fromNiFi.length);
    const xml = fromNiFi.slice(0, at) + pieces[random(pieces.length)] + fromNiFi.slice(at + random(10));
    let criteria: Criteria;
    try {
      criteria = readCriteria(xml);
    } catch (error) {
      expect(error, xml).toBeInstanceOf(Unreadable);
      continue;
    }
    expect(readCriteria(writeCriteria(criteria)), xml).toEqual(criteria);
  }
});

test("a thousand rules are read", () => {
  const rules = Array.from({ length: 1000 }, () => newRule([]));
  expect(readCriteria(writeCriteria({ ...readCriteria(""), rules })).rules).toEqual(rules);
});
