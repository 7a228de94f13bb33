import { type ReactNode, useMemo, useState } from "react";
import { shortType } from "../api/kinds";
import { Empty } from "../ui/Empty";
import { FilterInput } from "../ui/FilterInput";
import { Loaded } from "../ui/Loaded";
import { go, links } from "../ui/location";
import { Page } from "../ui/Page";
import classes from "./documentation.module.css";
import { FunctionReference } from "./FunctionReference";
import { rank } from "./rank";
import { TypeReference } from "./TypeReference";
import { type CatalogType, functionsTopic, useTypes } from "./types";

/** `type` is a full or a short name. With none, the page lists every type. */
export function DocumentationPage({ type }: { type?: string }): ReactNode {
  const read = useTypes();
  return (
    <Page title="Documentation">
      <Loaded read={read}>{(types) => <Manual types={types} topic={type} />}</Loaded>
    </Page>
  );
}

const sections = [
  { kind: "processor", title: "Processors" },
  { kind: "service", title: "Controller services" },
];

function Manual({ types, topic }: { types: CatalogType[]; topic?: string }): ReactNode {
  const [query, setQuery] = useState("");
  const found = useMemo(() => rank(types, query), [types, query]);
  const shown =
    types.find(({ definition }) => definition.type === topic) ??
    types.find(({ name }) => name.toLowerCase() === shortType(topic ?? "").toLowerCase());
  const groups = sections
    .map(({ kind, title }) => ({ title, members: found.filter((type) => type.kind === kind) }))
    .filter(({ members }) => members.length > 0);
  return (
    <div className={classes.manual}>
      <div className={classes.side}>
        <FilterInput
          placeholder="Search types"
          flex="none"
          value={query}
          onChange={setQuery}
          onKeyDown={({ key }) => key === "Enter" && found[0] && go(links.documentation(found[0].definition.type))}
        />
        <nav aria-label="Topics" className={classes.topics}>
          <Topic to={undefined} name="All types" current={!topic} />
          <Topic to={functionsTopic} name="Expression Language" current={topic === functionsTopic} />
          {groups.map(({ title, members }) => (
            <div key={title}>
              <h2>{title}</h2>
              {members.map((type) => (
                <Topic key={type.definition.type} to={type.definition.type} name={type.name} current={type === shown} />
              ))}
            </div>
          ))}
          {found.length === 0 && <Empty>No type matches.</Empty>}
        </nav>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <article key={topic} className={classes.article} tabIndex={0}>
        {topic === functionsTopic ? (
          <FunctionReference />
        ) : shown ? (
          <TypeReference type={shown} />
        ) : topic ? (
          <Empty>This server has no type called {shortType(topic)}.</Empty>
        ) : (
          groups.map(({ title, members }) => <Overview key={title} title={title} types={members} />)
        )}
      </article>
    </div>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function Topic({ to, name, current }: { to?: string; name: string; current: boolean }): ReactNode {
  return (
    <a href={links.documentation(to)} title={name} aria-current={current && "page"} ref={current ? reveal : undefined}>
      {name}
    </a>
  );
}

function Overview({ title, types }: { title: string; types: CatalogType[] }): ReactNode {
  return (
    <section>
      <h2>{title}</h2>
      <div className={classes.cards}>
        {types.map(({ name, description, definition }) => (
          <a key={definition.type} href={links.documentation(definition.type)}>
            <b>{name}</b>
            {description}
          </a>
        ))}
      </div>
    </section>
  );
}
