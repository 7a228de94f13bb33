import { Button, Menu, Text } from "@mantine/core";
import { IconCheck, IconChevronDown, IconPencil } from "@tabler/icons-react";
import { type ReactNode, use } from "react";
import { useRead } from "../api/reads";
import type { Sample as Stored } from "../api/schema";
import { DialogLevel, showDialog } from "../ui/dialogs";
import { Failure } from "../ui/Failure";
import { formatBytes, formatTime } from "../ui/format";
import classes from "./SampleMenu.module.css";
import { isQueued, isStored, isTyped, pickSample, type Sample, type Site, sourceOf, type Typed, useSample } from "./sample";
import { TypedSampleDialog } from "./TypedSampleDialog";

interface Props {
  site: Site;
  /** The words before the sample's name. */
  lead: string;
  compact?: boolean;
  /** The sample's content, from which a typed one can start. */
  text?: string;
  /** Gives the focus to something other than the button, once an item is clicked. */
  refocus?: () => void;
}

const nameOf = ({ attributes }: Stored) => attributes.filename || attributes.uuid;

function describe(sample: Sample): string {
  if (sample === "none") return "no FlowFile";
  if (isStored(sample)) return `${isQueued(sample) ? "queued" : "past input"} ${nameOf(sample)}`;
  return sample.text === "" && Object.keys(sample.attributes).length === 0 ? "an empty FlowFile" : "a typed FlowFile";
}

/** Says which FlowFile is the sample, and offers the others. */
export function SampleMenu({ site, lead, compact, text, refocus }: Props): ReactNode {
  const { sample, typed, offer } = useSample(site);
  const { depth } = use(DialogLevel);
  if (!sample || !offer?.takesInput) return null;

  const pick = (picked: Sample) => {
    refocus?.();
    pickSample(site, picked);
  };
  const type = async (start: Typed) => {
    refocus?.();
    const made = await showDialog(TypedSampleDialog, { start });
    if (made) pickSample(site, made);
  };
  const item = (each: Sample, label: ReactNode, facts?: string) => {
    const key = JSON.stringify(sourceOf(each));
    const chosen = key === JSON.stringify(sourceOf(sample));
    return (
      <Menu.Item
        key={key}
        aria-current={chosen}
        classNames={{ itemLabel: classes.name }}
        leftSection={<IconCheck size={14} visibility={chosen ? undefined : "hidden"} />}
        rightSection={<span className={classes.facts}>{facts}</span>}
        onClick={() => pick(each)}
      >
        {label}
      </Menu.Item>
    );
  };

  return (
    <Menu
      withInitialFocusPlaceholder={false}
      position={compact ? "bottom-end" : "bottom-start"}
      width={440}
      zIndex={300 + depth}
      returnFocus={!refocus}
    >
      <Menu.Target>
        <Button
          variant={compact ? "subtle" : "default"}
          color="gray"
          size={compact ? "compact-xs" : "xs"}
          className={classes.button}
          data-compact={compact}
          rightSection={<IconChevronDown size={13} />}
          aria-label={`Sample: ${describe(sample)}`}
        >
          <span className={classes.name}>
            {lead} {describe(sample)}
          </span>
        </Button>
      </Menu.Target>
      <Menu.Dropdown className={classes.dropdown}>
        {offer.source && item("none", "No FlowFile")}
        {site.processorId && !offer.source && <StoredItems id={site.processorId} item={item} />}
        {typed && item(typed, "The typed FlowFile")}
        <Menu.Item leftSection={<IconPencil size={14} />} onClick={() => type(typed ?? { attributes: {}, text: "" })}>
          {typed ? "Edit the typed FlowFile…" : "Type a FlowFile…"}
        </Menu.Item>
        {!isTyped(sample) && sample !== "none" && (
          <Menu.Item
            leftSection={<IconPencil size={14} />}
            onClick={() => type({ attributes: sample.attributes, text: text ?? "" })}
          >
            {text === undefined ? "Edit a copy of its attributes…" : "Edit a copy of this one…"}
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

/** Is read at each opening, apart from the sample in use, which must not change under the user's hands. */
function StoredItems({
  id,
  item,
}: {
  id: string;
  item: (sample: Sample, label: ReactNode, facts: string) => ReactNode;
}): ReactNode {
  const { data, error } = useRead("GET /runnel-api/processors/{id}/samples", { id }, { refresh: "never" });
  const section = (title: string, samples: Stored[] = []) =>
    samples.length > 0 && (
      <>
        <Menu.Label>{title}</Menu.Label>
        {samples.map((each) => item(each, nameOf(each), `${formatBytes(each.size)} · ${formatTime(each.time)}`))}
      </>
    );
  return (
    <>
      <Failure error={error} />
      {section("Queued", data?.samples.filter(isQueued))}
      {section(
        "Latest inputs",
        data?.samples.filter((each) => !isQueued(each)),
      )}
      {data?.samples.length === 0 && (
        <Text size="xs" c="dimmed" px="sm" py={6}>
          Nothing is queued for this processor, and provenance has no input of it.
        </Text>
      )}
      <Menu.Divider />
    </>
  );
}
