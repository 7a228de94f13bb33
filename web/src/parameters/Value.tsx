import type { ReactNode } from "react";
import { type Setting, standIn } from "./changes";
import classes from "./parameters.module.css";

/** A parameter's value, cut at so many characters, or words for one that is unset, empty, secret or a file. */
export function Value({ setting, limit }: { setting: Setting; limit: number }): ReactNode {
  const words = standIn(setting);
  if (words) return <span className={classes.standIn}>{words}</span>;
  const text = setting.value ?? "";
  return <span className={classes.code}>{text.length > limit ? `${text.slice(0, limit)}…` : text}</span>;
}
