import { Anchor, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useRead } from "../api/reads";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { Loaded } from "../ui/Loaded";

export function AboutDialog({ onClose }: Closable): ReactNode {
  const about = useRead("GET /runnel-api/about", {}, { refresh: "never" });
  return (
    <Dialog title="About Runnel" size="small" onClose={onClose}>
      <Loaded read={about}>
        {({ version, platform, nifiVersion }) => (
          <Text size="sm">
            Version {version}, on {platform}. It runs the flows and serves the API of Apache NiFi {nifiVersion}, and is not an
            Apache Software Foundation project.
          </Text>
        )}
      </Loaded>
      <Text size="sm">
        Runnel is under the Apache License 2.0. This page also holds{" "}
        <Anchor href="assets/licenses.txt" target="_blank" inherit underline="always">
          libraries under their own licences
        </Anchor>
        .
      </Text>
    </Dialog>
  );
}
