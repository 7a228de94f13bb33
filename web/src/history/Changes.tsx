import { Anchor, Button, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { EditChange, EditField } from "../api/schema";
import { formatCount } from "../ui/format";
import classes from "./Changes.module.css";

/** Draws a long list a part at a time. */
function Some<Item>({ items, draw }: { items: Item[]; draw: (item: Item) => ReactNode }): ReactNode {
  const [shown, setShown] = useState(50);
  return (
    <>
      {items.slice(0, shown).map(draw)}
      {items.length > shown && (
        <Button variant="default" size="xs" flex="none" onClick={() => setShown(shown * 4)}>
          Show more ({formatCount(items.length - shown)} left)
        </Button>
      )}
    </>
  );
}

/** What an edit did, or would do, to each component, field by field. */
export function Changes({ changes, linkTo }: { changes: EditChange[]; linkTo?: (change: EditChange) => string }): ReactNode {
  const draw = (change: EditChange) => {
    const { id, op, kind, path, fields = [] } = change;
    const name = path || id;
    return (
      <div key={id} className={classes.change}>
        <div className={classes.heading}>
          <b data-op={op}>{op}</b>
          <Text span inherit c="dimmed" flex="none">
            {kind}
          </Text>
          {linkTo ? (
            <Anchor inherit className="user-text" href={linkTo(change)}>
              {name}
            </Anchor>
          ) : (
            <span className="user-text">{name}</span>
          )}
        </div>
        <Some items={fields} draw={(field) => <Field key={field.field} {...field} />} />
      </div>
    );
  };
  return (
    <div className={classes.changes}>
      <Some items={changes} draw={draw} />
    </div>
  );
}

function Field({ field, before, after }: EditField): ReactNode {
  return (
    <div className={classes.field}>
      <span className="user-text">{field}</span>
      <del>
        <span className="unseen">was </span>
        <Value value={before} />
      </del>
      <span aria-hidden>→</span>
      <ins>
        <span className="unseen">becomes </span>
        <Value value={after} />
      </ins>
    </div>
  );
}

const longestShown = 600;

function Value({ value }: { value: string | undefined }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (!value) return <i>{value === undefined ? "not set" : "empty"}</i>;
  if (whole || value.length <= longestShown) return value;
  return (
    <>
      {value.slice(0, longestShown)}…{" "}
      <Button variant="default" size="compact-xs" onClick={() => setWhole(true)}>
        Show all
      </Button>
    </>
  );
}
