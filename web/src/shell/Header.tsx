import type { ReactNode } from "react";
import classes from "./shell.module.css";

export function Header(): ReactNode {
  return <header className={classes.header}>UNBUILT</header>;
}
