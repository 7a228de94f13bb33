import { Group, Text } from "@mantine/core";
import { IconDownload, IconTrash, IconVariablePlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { call, urlOf } from "../api/client";
import { useRead } from "../api/reads";
import type { Asset } from "../api/schema";
import { confirm } from "../ui/confirm";
import { type Column, DataTable } from "../ui/DataTable";
import { download } from "../ui/download";
import { Failure } from "../ui/Failure";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";
import type { Row } from "./changes";
import { UploadButton, useUpload } from "./upload";

interface Props {
  id: string;
  parameters: Row[];
  readOnly: boolean;
  onAttach: (asset: { id: string; name: string }) => void;
}

export function AssetsTab({ id, parameters, readOnly, onAttach }: Props): ReactNode {
  const read = useRead("GET /nifi-api/parameter-contexts/{id}/assets", { id });
  const upload = useUpload(id);
  const uses = Map.groupBy(
    parameters.flatMap(({ name, setting }) => setting.assets.map((asset) => ({ name, assetId: asset.id }))),
    (use) => use.assetId,
  );
  const remove = ({ id: assetId, name }: Asset) =>
    confirm({
      title: "Delete asset",
      message: `The deletion of ${name} can be undone for 7 days.`,
      verb: "Delete",
      danger: true,
      act: () => call("DELETE /nifi-api/parameter-contexts/{id}/assets/{assetId}", { id, assetId }),
    });
  const actions = (asset: Asset) => {
    const { id: assetId, name = assetId } = asset;
    return (
      <Group gap={2} justify="flex-end" wrap="nowrap">
        {!readOnly && (
          <IconButton
            label={`Make a parameter of ${name}`}
            icon={IconVariablePlus}
            onClick={() => onAttach({ id: assetId, name })}
          />
        )}
        <IconButton
          label={`Download ${name}`}
          icon={IconDownload}
          disabled={asset.missingContent}
          onClick={() => download(urlOf("GET /nifi-api/parameter-contexts/{id}/assets/{assetId}", { id, assetId }), name)}
        />
        {!readOnly && <IconButton label={`Delete ${name}`} icon={IconTrash} onClick={() => remove(asset)} />}
      </Group>
    );
  };
  const columns: Column<Asset>[] = [
    { title: "Name", value: (asset) => asset.name },
    { title: "Parameters", value: (asset) => (uses.get(asset.id) ?? []).map((use) => use.name).join(", ") },
    { title: "SHA-256", value: (asset) => (asset.missingContent ? "Missing. Upload a file of this name." : asset.digest) },
    { title: "Actions", width: 116, untitled: true, cell: actions },
  ];
  return (
    <>
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" c="dimmed">
          Files such as keystores, of up to 1 GB. A parameter that refers to one has its path as its value.
        </Text>
        {!readOnly && <UploadButton upload={upload} />}
      </Group>
      <Failure error={upload.error} />
      <Loaded read={read}>
        {({ assets }) => (
          <DataTable
            label="Assets"
            rows={assets.map(({ asset }) => asset)}
            columns={columns}
            rowKey={(asset) => asset.id}
            empty="This context has no assets."
          />
        )}
      </Loaded>
    </>
  );
}
