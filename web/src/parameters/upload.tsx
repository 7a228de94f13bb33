import { Button, FileButton } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { type ReactNode, useRef } from "react";
import { call } from "../api/client";
import { confirm } from "../ui/confirm";
import { type Action, useAction } from "../ui/useAction";

/** Uploads files as assets of a context, and asks before it replaces one. */
export function useUpload(id: string, onUploaded?: (asset: { id: string; name: string }) => void): Action<File[]> {
  return useAction(async (files: File[]) => {
    const { assets } = await call("GET /nifi-api/parameter-contexts/{id}/assets", { id });
    for (const file of files) {
      const act = async () => {
        // A header holds bytes, which the server reads as UTF-8.
        const Filename = String.fromCharCode(...new TextEncoder().encode(file.name));
        const headers = { Filename, "Content-Type": "application/octet-stream" };
        const { asset } = await call("POST /nifi-api/parameter-contexts/{id}/assets", { id, headers, body: file });
        onUploaded?.({ id: asset.id, name: file.name });
      };
      if (assets.some(({ asset }) => asset.name === file.name && !asset.missingContent)) {
        const message = `There is an asset named ${file.name} already. What uses it restarts at once with the new file.`;
        await confirm({ title: "Replace asset", message, verb: "Replace", act });
      } else await act();
    }
  });
}

export function UploadButton({ upload }: { upload: Action<File[]> }): ReactNode {
  // Without a reset, choosing the same file again would go unnoticed.
  const reset = useRef<() => void>(null);
  const start = (files: File[]) => {
    upload.run(files);
    reset.current?.();
  };
  return (
    <FileButton multiple resetRef={reset} onChange={start}>
      {(props) => (
        <Button {...props} variant="default" flex="none" leftSection={<IconUpload size={16} />} loading={upload.busy}>
          Upload
        </Button>
      )}
    </FileButton>
  );
}
