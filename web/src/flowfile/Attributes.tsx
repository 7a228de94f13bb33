import { Anchor, Button, Checkbox, Group, Text } from "@mantine/core";
import { type CSSProperties, Fragment, memo, type ReactNode, useMemo, useState } from "react";
import { CopyButton } from "../ui/CopyButton";
import { Empty } from "../ui/Empty";
import { FilterInput } from "../ui/FilterInput";
import { formatCount, plural } from "../ui/format";
import classes from "./Attributes.module.css";
import { type AttributeRow, attributeRows, rowHas } from "./changes";

interface Props {
  attributes: Record<string, string>;
  before?: Record<string, string>;
  label?: string;
}

const rowsAtOnce = 200;
const longestPlainName = 120;
const longestShown = 100_000;

/** A FlowFile's attributes. Given `before`, it marks what was added, changed and removed. It scrolls if its column is short. */
export function Attributes({ attributes, before, label = "Attributes" }: Props): ReactNode {
  const [filter, setFilter] = useState("");
  const [onlyChanges, setOnlyChanges] = useState(false);
  const [limit, setLimit] = useState(rowsAtOnce);
  const all = useMemo(() => attributeRows(attributes, before), [attributes, before]);
  const changes = useMemo(() => all.filter(({ change }) => change), [all]);
  const pool = before && onlyChanges ? changes : all;
  const rows = useMemo(() => (filter ? pool.filter((row) => rowHas(row, filter)) : pool), [pool, filter]);
  const longestName = useMemo(() => all.reduce((most, { name }) => Math.max(most, name.length), 0), [all]);
  const asJson = () => JSON.stringify(Object.fromEntries(rows.map(({ name, value }) => [name, value])), null, 2);
  return (
    <div className={classes.attributes}>
      <Group gap="xs" wrap="nowrap" flex="none">
        <FilterInput
          size="xs"
          flex={1}
          maw={260}
          aria-label={`Filter ${label.toLowerCase()}`}
          placeholder={before ? "Filter" : `Filter ${plural(all.length, "attribute")}`}
          value={filter}
          onChange={setFilter}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <Group gap="xs" wrap="nowrap" ml="auto">
          {before && (
            <Checkbox
              size="xs"
              label={`Only changes (${formatCount(changes.length)})`}
              checked={onlyChanges}
              onChange={() => setOnlyChanges(!onlyChanges)}
            />
          )}
          <CopyButton label="Copy these as JSON" text={asJson} />
        </Group>
      </Group>
      <div className={classes.scroller}>
        <table className={classes.table} aria-label={label} style={{ "--longest-name": longestName } as CSSProperties}>
          <tbody>
            {rows.slice(0, limit).map((row) => (
              <Row key={row.name} row={row} />
            ))}
          </tbody>
        </table>
        {rows.length === 0 && (
          <Empty>
            {pool.length > 0
              ? "No attribute has that text."
              : all.length > 0
                ? "No attribute changed."
                : "There are no attributes."}
          </Empty>
        )}
        {rows.length > limit && (
          <Group gap="xs" justify="center" p="xs">
            <Text size="xs" c="dimmed">
              {formatCount(limit)} of {formatCount(rows.length)}
            </Text>
            <Button size="compact-xs" variant="default" onClick={() => setLimit(limit + 2 * rowsAtOnce)}>
              Show more
            </Button>
          </Group>
        )}
      </div>
    </div>
  );
}

const Row = memo(function Row({ row: { name, value, was, change } }: { row: AttributeRow }): ReactNode {
  return (
    <tr data-change={change}>
      <th scope="row" className="user-text">
        {name.trim() && name.length <= longestPlainName ? <Name text={name} /> : <Value text={name} />}
      </th>
      <td className="user-text">
        {change && <span className={classes.change}>{change}</span>}
        {value !== undefined && <Value text={value} />}
        {was !== undefined && (
          <del>
            <span className="unseen">was </span>
            <Value text={was} />
          </del>
        )}
      </td>
      <td className={classes.copy}>
        <CopyButton size="sm" label={`Copy ${name.slice(0, 80)}`} text={value ?? was ?? ""} />
      </td>
    </tr>
  );
});

/** Wraps between the parts of a name such as file.creationTime. */
function Name({ text }: { text: string }): ReactNode {
  return text.split(/(?<=[._])/).map((part, place) => (
    <Fragment key={place}>
      {part}
      <wbr />
    </Fragment>
  ));
}

/** Shows the start of a long text, and more on request. */
function Value({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (text.trim() === "") return <i className={classes.blank}>{text ? "Only white space" : "Empty string"}</i>;
  const start = text.slice(0, 240).split("\n", 4).join("\n");
  if (start.length >= text.trimEnd().length) return text;
  const more = text.length > longestShown ? `Show ${formatCount(longestShown)} of` : "Show all";
  return (
    <>
      {whole ? text.slice(0, longestShown) : start}
      {whole && text.length <= longestShown ? " " : "… "}
      <Anchor component="button" type="button" size="xs" ff="text" onClick={() => setWhole(!whole)}>
        {whole ? "Show less" : `${more} ${plural(text.length, "character")}`}
      </Anchor>
    </>
  );
}
