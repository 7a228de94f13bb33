import { IconGripVertical } from "@tabler/icons-react";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { Site } from "../expression/sample";
import { lackOf, type Rule } from "./criteria";
import classes from "./RulesEditor.module.css";
import { useFinding, Verdict } from "./Verdict";

interface Props {
  site: Site;
  /** Those that the search leaves, each with its place among all. */
  shown: { rule: Rule; place: number }[];
  selected: Rule | undefined;
  onSelect: (rule: Rule) => void;
  /** Undefined if the rules cannot be changed. */
  onMove?: (from: number, to: number) => void;
}

const rowHeight = 34;

/** Only the rules in sight are drawn, and so only they are tried on the sample. */
export function RuleList({ site, shown, selected, onSelect, onMove }: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 4,
  });
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const at = shown.findIndex(({ rule }) => rule === selected);
  useEffect(() => {
    if (at >= 0) virtual.scrollToIndex(at);
  }, [at, virtual]);

  const onKeyDown = (event: KeyboardEvent) => {
    const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: shown.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const [from, to] = [shown[at], shown[next]];
    if (to && from && event.altKey) onMove?.(from.place, to.place);
    else if (to) onSelect(to.rule);
  };

  const items = virtual.getVirtualItems();
  return (
    <div
      ref={scroller}
      className={classes.list}
      role="listbox"
      aria-label="Rules"
      aria-activedescendant={items.some(({ index }) => index === at) ? `${id}-${at}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtual.getTotalSize() }} />
      {items.map(({ index, start }) => {
        const { rule, place } = shown[index] as Props["shown"][number];
        return (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the focus and the keys
          <div
            key={rule.id}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === at}
            aria-posinset={index + 1}
            aria-setsize={shown.length}
            className={classes.option}
            style={{ top: start, height: rowHeight }}
            data-drop={drag?.to === place && drag.from !== place ? (drag.from < place ? "below" : "above") : undefined}
            draggable={onMove !== undefined}
            onClick={() => onSelect(rule)}
            onDragStart={() => setDrag({ from: place, to: place })}
            onDragEnd={() => setDrag(undefined)}
            onDragOver={(event) => {
              if (!drag) return;
              event.preventDefault();
              if (drag.to !== place) setDrag({ ...drag, to: place });
            }}
            onDrop={() => drag && onMove?.(drag.from, place)}
          >
            <IconGripVertical size={14} className={classes.grip} />
            <span className={classes.place}>{place + 1}</span>
            <span className={classes.name} title={rule.name}>
              {rule.name || "Unnamed"}
            </span>
            <RuleVerdict site={site} rule={rule} />
          </div>
        );
      })}
    </div>
  );
}

function RuleVerdict({ site, rule }: { site: Site; rule: Rule }): ReactNode {
  const finding = useFinding(site, rule.conditions);
  const lack = lackOf(rule);
  return <Verdict finding={lack ? { failure: lack } : finding} words={["Matches", "No match", lack ? "Unfinished" : "Error"]} />;
}
