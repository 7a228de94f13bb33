import { Checkbox, Group, NativeSelect, Popover, SegmentedControl, Stack } from "@mantine/core";
import { IconAdjustmentsHorizontal, IconFileZip, IconIndentIncrease, IconSearch, IconTextWrap } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/IconButton";
import { delimiters } from "./read/csv";
import type { View } from "./read/detect";
import type { Reading } from "./read/pages";

/** All that the user can choose about how content is shown. */
export interface Choices extends Reading {
  formatted: boolean;
  wrap: boolean;
  header: boolean;
  find: boolean;
  unpack: boolean;
  schema: boolean;
}

const views: { value: View; label: string }[] = [
  { value: "text", label: "Text" },
  { value: "json", label: "JSON" },
  { value: "xml", label: "XML" },
  { value: "table", label: "Table" },
  { value: "image", label: "Image" },
  { value: "hex", label: "Hex" },
];

const charsets =
  "utf-8 utf-16le utf-16be windows-1252 windows-1250 windows-1251 iso-8859-2 iso-8859-15 koi8-r macintosh shift_jis euc-jp euc-kr gb18030 big5";

interface Props {
  choices: Choices;
  gzip: boolean;
  /** The table is of records, which need no character set or delimiter. */
  records: boolean;
  onChoose: (changes: Partial<Choices>) => void;
  /** Buttons that go last. */
  children: ReactNode;
}

export function Toolbar({ choices, gzip, records, onChoose, children }: Props): ReactNode {
  const { view } = choices;
  const isText = view === "text" || view === "json" || view === "xml";
  const toggle = (choice: "formatted" | "wrap" | "find" | "unpack", label: string, icon: typeof IconSearch) => (
    <IconButton
      label={label}
      icon={icon}
      aria-pressed={choices[choice]}
      {...(choices[choice] && { variant: "light", color: "cyan" })}
      onClick={() => onChoose({ [choice]: !choices[choice] })}
    />
  );
  return (
    <Group gap="6px 2px" justify="space-between" flex="none">
      <SegmentedControl
        size="xs"
        aria-label="View"
        transitionDuration={0}
        data={views}
        value={view}
        onChange={(view) => onChoose({ view })}
      />
      <Group gap={1} wrap="nowrap">
        {gzip && toggle("unpack", "Unpack gzip", IconFileZip)}
        {(view === "json" || view === "xml") && toggle("formatted", "Format", IconIndentIncrease)}
        {isText && toggle("wrap", "Wrap lines", IconTextWrap)}
        {view !== "image" && toggle("find", "Find", IconSearch)}
        {(isText || (view === "table" && !records)) && <Options choices={choices} onChoose={onChoose} />}
        {children}
      </Group>
    </Group>
  );
}

function Options({ choices: { view, charset, delimiter, header }, onChoose }: Pick<Props, "choices" | "onChoose">): ReactNode {
  // Escape should close these, and not a dialog around them.
  const own = { size: "xs", "data-mantine-stop-propagation": true };
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus transitionProps={{ duration: 0 }}>
      <Popover.Target>
        <IconButton label="Options" icon={IconAdjustmentsHorizontal} />
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs" w={180}>
          <NativeSelect
            {...own}
            label="Character set"
            data={[...new Set([...charsets.split(" "), charset])].map((value) => ({ value, label: value.toUpperCase() }))}
            value={charset}
            onChange={(event) => onChoose({ charset: event.target.value })}
          />
          {view === "table" && (
            <>
              <NativeSelect
                {...own}
                label="Delimiter"
                data={Object.entries(delimiters).map(([value, label]) => ({ value, label }))}
                value={delimiter}
                onChange={(event) => onChoose({ delimiter: event.target.value })}
              />
              <Checkbox {...own} label="Has a header" checked={header} onChange={() => onChoose({ header: !header })} />
            </>
          )}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
