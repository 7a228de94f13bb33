import { Anchor, Code, Table } from "@mantine/core";
import { Lexer, type MarkedToken, type Token } from "marked";
import { Fragment, type ReactNode, useMemo } from "react";
import { links } from "../ui/location";
import classes from "./documentation.module.css";
import { functionsTopic, useTypes } from "./types";

/** Markdown as React elements. HTML in it stays text, and no image is fetched. */
export function Markdown({ text }: { text: string }): ReactNode {
  return <div className={classes.prose}>{useMemo(() => drawAll(Lexer.lex(text)), [text])}</div>;
}

function each<Item>(items: Item[], drawOne: (item: Item) => ReactNode): ReactNode {
  return items.map((item, index) => <Fragment key={index}>{drawOne(item)}</Fragment>);
}

function drawAll(tokens: Token[]): ReactNode {
  return each(tokens as MarkedToken[], draw);
}

function draw(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{drawAll(token.tokens)}</p>;
    case "heading":
      return <h4>{drawAll(token.tokens)}</h4>;
    case "text":
      return token.tokens ? drawAll(token.tokens) : token.text;
    case "escape":
    case "image":
      return token.text;
    case "strong":
      return <strong>{drawAll(token.tokens)}</strong>;
    case "em":
      return <em>{drawAll(token.tokens)}</em>;
    case "br":
      return <br />;
    case "codespan":
      return <Code>{token.text}</Code>;
    case "code":
      return <Code block>{token.text}</Code>;
    case "blockquote":
      return <blockquote>{drawAll(token.tokens)}</blockquote>;
    case "link":
      return <Link to={token.href}>{drawAll(token.tokens)}</Link>;
    case "list": {
      const items = each(token.items, (item) => <li>{drawAll(item.tokens)}</li>);
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table": {
      const [head, ...body] = [token.header, ...token.rows].map((row) => row.map((cell) => drawAll(cell.tokens)));
      return <Table className={classes.table} data={{ head, body }} />;
    }
    default:
      return token.raw;
  }
}

/** The manual is not served, so a link into it is plain text unless this page has the same topic. */
function Link({ to, children }: { to: string; children: ReactNode }): ReactNode {
  const types = useTypes().data;
  if (/^https?:\/\//.test(to)) {
    return (
      <Anchor inherit underline="always" href={to} target="_blank" rel="noreferrer">
        {children}
      </Anchor>
    );
  }
  const topic = /([\w-]+)\.md(#|$)/.exec(to)?.[1];
  if (topic !== functionsTopic && !types?.some(({ name }) => name === topic)) return children;
  return (
    <Anchor inherit underline="always" href={links.documentation(topic)}>
      {children}
    </Anchor>
  );
}
