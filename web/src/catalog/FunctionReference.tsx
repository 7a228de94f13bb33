import { Code, Table, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useRead } from "../api/reads";
import type { ExpressionFunction } from "../api/schema";
import { Empty } from "../ui/Empty";
import { FilterInput } from "../ui/FilterInput";
import { Loaded } from "../ui/Loaded";
import classes from "./documentation.module.css";
import { Markdown } from "./Markdown";
import { rank } from "./rank";

// biome-ignore lint/suspicious/noTemplateCurlyInString: it is an expression of NiFi's language
const example = "${filename:substringBeforeLast('.'):toLower()}";

export function FunctionReference(): ReactNode {
  const read = useRead("GET /runnel-api/expressions/functions", {}, { refresh: "never" });
  const [query, setQuery] = useState("");
  return (
    <>
      <header>
        <h2>Expression Language</h2>
        <Text mt="sm">
          An expression is a subject, such as an attribute, and functions that each apply to the result before:{" "}
          <Code>{example}</Code>. A function with no subject starts an expression. Arguments in brackets are optional.
        </Text>
        <FilterInput placeholder="Search functions" mt="md" w={260} value={query} onChange={setQuery} />
      </header>
      <Loaded read={read}>{({ functions }) => <Families functions={functions} query={query} />}</Loaded>
    </>
  );
}

function Families({ functions, query }: { functions: ExpressionFunction[]; query: string }): ReactNode {
  const found = rank(
    functions.map((each) => ({ ...each, tags: [each.family.toLowerCase()] })),
    query,
  );
  if (found.length === 0) return <Empty>No function matches.</Empty>;
  return [...Map.groupBy(found, ({ family }) => family)].map(([family, members]) => (
    <section key={family}>
      <h3>{family}</h3>
      <Table
        aria-label={family}
        className={classes.table}
        data-declared
        data={{
          head: ["Function", "Description", "Subject → result"],
          body: members.map(({ signature, description, subject, result }) => [
            <Code key="signature">{signature}</Code>,
            <Markdown key="description" text={description} />,
            `${subject} → ${result}`,
          ]),
        }}
      />
    </section>
  ));
}
