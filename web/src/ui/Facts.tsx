import { Fragment, type ReactNode } from "react";
import classes from "./Facts.module.css";

/** Values by their labels. Those that are empty are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className={classes.facts}>
      {Object.entries(facts).map(
        ([label, value]) =>
          (value === 0 || Boolean(value)) && (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd className="user-text">{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
