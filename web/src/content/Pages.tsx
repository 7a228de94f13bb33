import { type ReactNode, useMemo, useState } from "react";
import { Loaded } from "../ui/Loaded";
import { type Opened, useContentRead } from "./open";
import { Pager, type Target } from "./Pager";
import { pageCount, type Reading, readPage, readPageAt, textOf } from "./read/pages";
import type { Choices } from "./Toolbar";
import { FindFurther } from "./views/FindFurther";
import { Note } from "./views/Note";
import { TableView } from "./views/TableView";
import { TextView } from "./views/TextView";

interface Props {
  label: string;
  content: Opened;
  start: string;
  choices: Choices;
}

/** Shows content a page at a time, in any view but the image. */
export function Pages({ label, content: { reader, shortfall }, start, choices }: Props): ReactNode {
  const { view, charset, delimiter } = choices;
  const reading: Reading = { view, charset, delimiter };
  const [target, setTarget] = useState<Target>({ index: 0 });
  const [sought, setSought] = useState("");
  const read = useContentRead(
    [target, reading],
    async (signal) => {
      const page = await ("offset" in target
        ? readPageAt(reader, target.offset, reading, signal)
        : readPage(reader, target.index, reading, signal));
      // The last page stays on show while the next is read, so it keeps what it was read with.
      return { page, reading, offset: "offset" in target ? target.offset : undefined };
    },
    true,
  );
  const pages = pageCount(reader.size);
  const index = "index" in target ? target.index : (read.data?.page.index ?? 0);
  const cut = shortfall !== undefined && read.data?.page.index === pages - 1;
  const garbled = useMemo(() => {
    if (!read.data || read.data.reading.view === "hex") return false;
    return textOf(read.data.page, read.data.reading.charset, cut).includes("\uFFFD");
  }, [read.data, cut]);

  const further = sought && view !== "hex" && index < pages - 1 && (
    <FindFurther
      key={JSON.stringify([sought, index, reading])}
      {...{ reader, reading, sought }}
      after={index}
      onFound={(found) => setTarget({ index: found })}
    />
  );
  const shared = { label, cut, finding: choices.find ? { sought, onSought: setSought, further } : undefined };
  return (
    <>
      <Loaded read={read}>
        {({ offset, ...shown }) =>
          shown.reading.view === "table" ? (
            <TableView {...shared} {...shown} start={start} header={choices.header} />
          ) : (
            <TextView {...shared} {...shown} offset={offset} wrap={choices.wrap} formatted={choices.formatted} />
          )
        }
      </Loaded>
      <Note>{garbled && `� stands for bytes that are not ${charset.toUpperCase()}. The options have other character sets.`}</Note>
      {pages > 1 && <Pager size={reader.size} index={index} page={read.data?.page} onGo={setTarget} />}
    </>
  );
}
