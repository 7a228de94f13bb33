import { Button, Group, Loader, Text } from "@mantine/core";
import { IconAlertTriangle, IconRefresh } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Draft } from "../api/client";
import type { Preview, ProcessorConfig } from "../api/schema";
import { SampleMenu } from "../expression/SampleMenu";
import { type Sample, useSample } from "../expression/sample";
import { Empty } from "../ui/Empty";
import { Failure } from "../ui/Failure";
import { Loaded, Loading } from "../ui/Loaded";
import { reasonOf } from "../ui/notify";
import { Comparison } from "./Comparison";
import { Effects } from "./Effects";
import classes from "./Preview.module.css";
import { usePreview } from "./usePreview";

interface Props {
  processorId: string;
  groupId: string;
  config: Draft<ProcessorConfig>;
  contentFirst?: boolean;
}

/** Runs a processor with draft settings on a real FlowFile, and shows it before and after. */
export function PreviewPanel(props: Props): ReactNode {
  const { sample, offer, error } = useSample(props);
  return (
    <Loaded read={{ data: offer, error }}>
      {({ previewable }) =>
        previewable ? (
          sample && <Trial {...props} sample={sample} />
        ) : (
          <Empty>
            <Text size="sm" fw={600} c="var(--mantine-color-text)">
              This type of processor cannot be previewed.
            </Text>
            A preview runs the processor's own code, so it is only for types that change nothing outside the flow.
            <br />
            Its expressions still show their results as you type them.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Trial({ config, sample, contentFirst, ...site }: Props & { sample: Sample }): ReactNode {
  const { preview, error, running, runAgain } = usePreview(site, config, sample);
  const input = preview?.inputs[0];
  return (
    <section className={classes.panel} aria-label="Preview" aria-busy={running}>
      <Group gap="xs" wrap="nowrap">
        <SampleMenu site={site} lead="Run on" text={input?.truncated ? undefined : input?.text} />
        <Text size="xs" c="dimmed" flex={1}>
          Uses your edits, and changes nothing.
        </Text>
        <Button
          variant="default"
          size="xs"
          flex="none"
          leftSection={running ? <Loader size={14} /> : <IconRefresh size={14} />}
          onClick={runAgain}
        >
          Run again
        </Button>
      </Group>
      <Failure title="The preview was refused" error={error} />
      {preview ? <Outcome preview={preview} contentFirst={contentFirst} /> : !error && <Loading />}
    </section>
  );
}

function Outcome({ preview, contentFirst }: { preview: Preview; contentFirst?: boolean }): ReactNode {
  const problems = preview.problems.map(({ message }) => reasonOf(message));
  return (
    <>
      {preview.failure ? (
        <Failure title="There is no result" error={[preview.failure, ...problems].join("\n")} />
      ) : (
        <Comparison preview={preview} contentFirst={contentFirst} />
      )}
      <Effects preview={preview} />
      {!preview.failure && problems.length > 0 && (
        <Group gap={6} wrap="nowrap" align="flex-start" c="var(--warning)" fz="xs" role="note">
          <IconAlertTriangle size={16} />
          <Text inherit flex={1} className="user-text">
            It could not run like this. {problems.join("\n")}
          </Text>
        </Group>
      )}
    </>
  );
}
