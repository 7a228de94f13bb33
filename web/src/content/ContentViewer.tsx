import { Button } from "@mantine/core";
import { IconArrowsMaximize, IconDownload } from "@tabler/icons-react";
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { matches } from "../commands/keys";
import { open } from "../dialogs";
import { Empty } from "../ui/Empty";
import { Failure } from "../ui/Failure";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";
import { useAction } from "../ui/useAction";
import classes from "./content.module.css";
import { type Opened, openContent, useContentRead } from "./open";
import { Pages } from "./Pages";
import { delimiterOf } from "./read/csv";
import { textOf } from "./read/pages";
import { RecordsView } from "./records/RecordsView";
import { downloadContent } from "./remote";
import { type ContentSource, keyOf } from "./source";
import { type Choices, Toolbar } from "./Toolbar";
import { ImageView } from "./views/ImageView";
import { Note } from "./views/Note";

interface Props {
  source: ContentSource;
  label?: string;
  /** It has all the room already, so it does not offer to open in a dialog. */
  expanded?: boolean;
}

/** What the user chose. It holds for the next content too, if that is of the same kind. */
interface Chosen {
  kind?: string;
  choices: Partial<Choices>;
}

/** Shows content as text, JSON, XML, a table of text or records, an image or hex. It fills the column that it is in. */
export function ContentViewer({ source, label = "Content", expanded }: Props): ReactNode {
  const [chosen, setChosen] = useState<Chosen>({ choices: {} });
  const [unpack, setUnpack] = useState(true);
  const key = `${keyOf(source)} ${unpack}`;
  const read = useContentRead([key], (signal) => openContent(source, unpack, signal));
  const kind = read.data && `${read.data.detected.view} ${read.data.detected.charset} ${read.data.detected.records}`;
  if (kind && kind !== chosen.kind) setChosen({ kind, choices: {} });
  const onChoose = (changes: Partial<Choices>) => {
    if (changes.unpack === undefined) setChosen({ kind, choices: { ...chosen.choices, ...changes } });
    else setUnpack(changes.unpack);
  };
  return (
    <div className={classes.viewer}>
      <Loaded read={read}>
        {(content) => (
          <Shown key={key} {...{ source, label, expanded, content, onChoose }} chosen={{ ...chosen.choices, unpack }} />
        )}
      </Loaded>
      {read.isError && (
        <Button size="xs" variant="default" mr="auto" loading={read.isFetching} onClick={() => read.refetch()}>
          Try again
        </Button>
      )}
    </div>
  );
}

interface ShownProps extends Props {
  label: string;
  content: Opened;
  chosen: Partial<Choices> & { unpack: boolean };
  onChoose: (changes: Partial<Choices>) => void;
}

function Shown({ source, label, expanded, content, chosen, onChoose }: ShownProps): ReactNode {
  const { view = content.detected.view, charset = content.detected.charset } = chosen;
  const start = useMemo(() => textOf({ start: 0, bytes: content.start }, charset, true), [content, charset]);
  const delimiter = useMemo(() => (view === "table" ? delimiterOf(start) : ","), [view, start]);
  const choices: Choices = {
    view,
    charset,
    delimiter,
    formatted: true,
    wrap: true,
    header: true,
    find: false,
    schema: false,
    ...chosen,
  };
  const records = view === "table" ? content.detected.records : undefined;
  const frame = useRef<HTMLDivElement>(null);
  const save = useAction(() => downloadContent(source));
  const partial = "bytes" in source && source.bytes.length < source.size;
  if (content.reader.size === 0 && !content.gzip) return <Empty>{content.shortfall ?? "The content is empty."}</Empty>;

  // The box takes the focus only when it is asked for, and not when the next content inherits it.
  const choose = (changes: Partial<Choices>) => {
    flushSync(() => onChoose(changes));
    const box = changes.find ? frame.current?.querySelector<HTMLInputElement>("[data-find]") : undefined;
    box?.focus();
    box?.select();
  };
  // The browser's own search would see only the lines in sight.
  const onKeyDown = (event: KeyboardEvent) => {
    if (view === "image" || !matches("mod+F", event)) return;
    event.preventDefault();
    choose({ find: true });
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside
    <div ref={frame} className={classes.viewer} onKeyDown={onKeyDown}>
      <Toolbar choices={choices} gzip={content.gzip} records={records !== undefined} onChoose={choose}>
        {!partial && <IconButton label="Download" icon={IconDownload} loading={save.busy} onClick={() => save.run()} />}
        {!expanded && <IconButton label="Expand" icon={IconArrowsMaximize} onClick={() => open.content({ source })} />}
      </Toolbar>
      <Failure error={save.error} />
      {records ? (
        <RecordsView
          {...{ label, source, content }}
          format={records}
          find={choices.find}
          schema={choices.schema}
          onSchema={(schema) => choose({ schema })}
        />
      ) : view === "image" ? (
        <ImageView label={label} reader={content.reader} type={content.detected.imageType} />
      ) : (
        <Pages label={label} content={content} start={start} choices={choices} />
      )}
      <Note>{!records && content.shortfall}</Note>
    </div>
  );
}
