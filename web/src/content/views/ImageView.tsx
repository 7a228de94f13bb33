import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Empty } from "../../ui/Empty";
import { formatBytes } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import classes from "../content.module.css";
import { useContentRead } from "../open";
import { type Reader, wholeLimit } from "../read/reader";

/** Unlike a blob's address, this has no origin, so an SVG can do nothing even if it is opened in a tab of its own. */
function dataUrl(bytes: Uint8Array, type: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const file = new FileReader();
    file.onload = () => resolve(String(file.result));
    file.onerror = () => reject(file.error);
    file.readAsDataURL(new Blob([bytes.slice()], { type }));
  });
}

interface Props {
  label: string;
  reader: Reader;
  type?: string;
}

export function ImageView(props: Props): ReactNode {
  if (props.reader.size <= wholeLimit) return <Picture {...props} />;
  return <Empty>Images of more than {formatBytes(wholeLimit)} are not shown. Download this one instead.</Empty>;
}

/** An img element runs no script and loads nothing else. */
function Picture({ label, reader, type = "application/octet-stream" }: Props): ReactNode {
  const read = useContentRead([type], async (signal) => dataUrl(await reader.read(0, reader.size, signal), type));
  const [pixels, setPixels] = useState("");
  const [unreadable, setUnreadable] = useState(false);
  if (unreadable) return <Empty>This is not an image that the browser can draw.</Empty>;
  return (
    <Loaded read={read}>
      {(url) => (
        <>
          <div className={classes.picture}>
            <img
              src={url}
              alt={label}
              onLoad={({ currentTarget: image }) => setPixels(`${image.naturalWidth} × ${image.naturalHeight} pixels`)}
              onError={() => setUnreadable(true)}
            />
          </div>
          <Text size="xs" c="dimmed" flex="none">
            {pixels}
          </Text>
        </>
      )}
    </Loaded>
  );
}
