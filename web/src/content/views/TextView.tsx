import { type ReactNode, useCallback, useMemo, useState } from "react";
import { formatCount } from "../../ui/format";
import { patternOf } from "../read/find";
import { format } from "../read/format";
import { bytesPerLine, hexDump, placeInDump } from "../read/hex";
import { placeAfter } from "../read/layout";
import { type ContentPage, type Reading, textOf } from "../read/pages";
import { Code } from "./Code";
import { FindBox, type Finding } from "./FindBox";
import { Note } from "./Note";
import { useNumbering } from "./useNumbering";

interface Props {
  label: string;
  page: ContentPage;
  reading: Reading;
  /** The content may end in the middle of a character. */
  cut: boolean;
  wrap: boolean;
  formatted: boolean;
  /** The byte that the user went to. */
  offset?: number;
  finding?: Finding;
}

/** A page as text, JSON, XML or hex. */
export function TextView({ label, page, reading: { view, charset }, cut, wrap, formatted, offset, finding }: Props): ReactNode {
  const { text, unfit, lines } = useMemo(() => {
    const written = view === "hex" ? hexDump(page.bytes) : textOf(page, charset, cut);
    const tidy = formatted && (view === "json" || view === "xml");
    const indented = tidy ? format(written, view) : undefined;
    const text = indented ?? written;
    return { text, unfit: tidy && indented === undefined, lines: text.split("\n").length - (indented === undefined ? 1 : 0) };
  }, [page, view, charset, cut, formatted]);

  const before = useNumbering(`${view} ${charset} ${formatted}`, page.index, lines);
  const numberOf = useCallback(
    (line: number) =>
      view === "hex" ? (page.start + (line - 1) * bytesPerLine).toString(16).padStart(6, "0") : String(line + (before ?? 0)),
    [view, page.start, before],
  );

  const sought = finding?.sought ?? "";
  const matches = useMemo(
    () => (sought ? Array.from(text.matchAll(patternOf(sought, "g")), ({ index }) => index) : []),
    [text, sought],
  );
  const [stepped, setStepped] = useState({ matches, to: 0 });
  const current = stepped.matches === matches ? stepped.to : 0;

  const mark = useMemo(() => {
    const from = matches[current];
    if (from !== undefined) return { from, to: from + sought.length };
    if (offset === undefined) return undefined;
    const index = offset - page.start;
    if (view === "hex") return { from: placeInDump(index), to: placeInDump(index) + 2 };
    const at = placeAfter(textOf({ start: page.start, bytes: page.bytes.subarray(0, index) }, charset, true), text);
    const to = at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
    return at < text.length ? { from: at, to } : undefined;
  }, [matches, current, sought, offset, page, view, charset, text]);

  return (
    <>
      {finding && (
        <FindBox
          {...finding}
          outcome={matches.length === 0 ? "No match" : `${formatCount(current + 1)} of ${formatCount(matches.length)}`}
          onStep={(step) => setStepped({ matches, to: (current + step + matches.length) % (matches.length || 1) })}
        />
      )}
      <Code label={label} text={text} view={view} wrap={wrap && view !== "hex"} numberOf={numberOf} sought={sought} mark={mark} />
      <Note>{unfit && `This cannot be formatted as ${view.toUpperCase()}, so it is shown as written.`}</Note>
      <Note>{page.broken && "A long line is split between pages."}</Note>
      <Note>{before === undefined && view !== "hex" && "Lines are counted from the top of this page."}</Note>
    </>
  );
}
