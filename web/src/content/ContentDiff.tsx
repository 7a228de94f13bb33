import { MergeView } from "@codemirror/merge";
import { EditorView, lineNumbers } from "@codemirror/view";
import { Button, Group, Text } from "@mantine/core";
import { type ReactNode, useEffect, useRef } from "react";
import { open } from "../dialogs";
import { Empty } from "../ui/Empty";
import { formatBytes, formatCount } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import classes from "./content.module.css";
import { useContentRead } from "./open";
import { type Comparison, compare, type SideText } from "./read/compare";
import { readerFor } from "./remote";
import { type ContentSource, keyOf } from "./source";
import { readOnlyEditor } from "./views/editor";
import editorClasses from "./views/editor.module.css";
import { Note } from "./views/Note";

const comparedBytes = 512 << 10;

function available(source: ContentSource): number {
  return "bytes" in source ? source.bytes.length : source.size;
}

/** How much of each side is compared, or undefined for all. Both stop at one place, so that a cut is no difference. */
function limitOf(sources: ContentSource[]): number | undefined {
  const cuts = sources
    .map((source) => Math.min(available(source), comparedBytes))
    .filter((has, at) => has < (sources[at]?.size ?? 0));
  return cuts.length > 0 ? Math.min(...cuts) : undefined;
}

function verdictOf(comparison: Comparison, whole: boolean): string | undefined {
  const { firstDifference } = comparison;
  if (firstDifference === undefined) return whole ? "The content is the same." : "That much is the same.";
  if (comparison.kind === "binary") return `They first differ at offset ${formatCount(firstDifference)}.`;
  if (comparison.before.text !== comparison.after.text) return undefined;
  return `They differ only in ${comparison.formatted ? "layout, " : ""}line endings or encoding.`;
}

/** Shows what changed between two contents, side by side. It fills the column that it is in. */
export function ContentDiff({ before, after }: { before: ContentSource; after: ContentSource }): ReactNode {
  const limit = limitOf([before, after]);
  const read = useContentRead([keyOf(before), keyOf(after)], async (signal) => {
    const side = async (source: ContentSource) => ({
      ...source,
      bytes: await readerFor(source).read(0, limit ?? source.size, signal),
    });
    return compare(...(await Promise.all([side(before), side(after)])));
  });
  return (
    <div className={classes.viewer}>
      <Group grow gap={0} flex="none">
        <SideHeading name="Before" source={before} />
        <SideHeading name="After" source={after} />
      </Group>
      <Loaded read={read}>
        {(comparison) => {
          const limited = limit !== undefined && `Only the first ${formatBytes(limit)} of each is compared.`;
          const remarks = [limited, verdictOf(comparison, !limited)].filter(Boolean).join(" ");
          if (comparison.kind === "binary") return <Empty>Binary content cannot be compared line by line. {remarks}</Empty>;
          return (
            <>
              <Sides before={comparison.before} after={comparison.after} />
              <Note>{remarks}</Note>
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

function SideHeading({ name, source }: { name: string; source: ContentSource }): ReactNode {
  return (
    <Group gap={6} wrap="nowrap">
      <Text size="xs" fw={600}>
        {name}
      </Text>
      <Text size="xs" c="dimmed">
        {formatBytes(source.size)}
      </Text>
      <Button
        size="compact-xs"
        variant="default"
        aria-label={`View ${name.toLowerCase()}`}
        onClick={() => open.content({ source })}
      >
        View
      </Button>
    </Group>
  );
}

function Sides({ before, after }: { before: SideText; after: SideText }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const side = (label: string, { text, view }: SideText) => ({
      doc: text,
      extensions: [readOnlyEditor(label, view), lineNumbers(), EditorView.lineWrapping],
    });
    const merge = new MergeView({
      parent: frame.current ?? undefined,
      a: side("Content before", before),
      b: side("Content after", after),
      collapseUnchanged: before.text === after.text ? undefined : { margin: 4, minSize: 12 },
      // Past these, it settles for a coarser difference.
      diffConfig: { scanLimit: 10_000, timeout: 500 },
    });
    return () => merge.destroy();
  }, [before, after]);
  return <div ref={frame} className={`${editorClasses.frame} ${editorClasses.diff}`} />;
}
