import { Button, ColorInput, ColorSwatch, Group } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Shape } from "../api/schema";
import { Dialog } from "../ui/Dialog";
import type { Closable } from "../ui/dialogs";
import { plural } from "../ui/format";
import { useAction } from "../ui/useAction";
import { savePlacements } from "./placing";

const styleKey = "background-color";
const swatches = {
  Red: "#ff8787",
  Orange: "#ffa94d",
  Yellow: "#ffe066",
  Green: "#8ce99a",
  Teal: "#63e6be",
  Blue: "#74c0fc",
  Violet: "#b197fc",
  Pink: "#faa2c1",
  Grey: "#ced4da",
};

export function ColourDialog({ shapes, onClose }: { shapes: Shape[] } & Closable): ReactNode {
  const [colour, setColour] = useState(shapes[0]?.style?.[styleKey] ?? "");
  const { run, busy, error } = useAction((value: string) =>
    savePlacements(shapes.map(({ id }) => ({ id, style: { [styleKey]: value } }))).then(() => onClose()),
  );
  return (
    <Dialog
      title="Change colour"
      subtitle={plural(shapes.length, "component")}
      size="small"
      error={error}
      submit={{ label: "Apply", run: () => run(colour), busy, disabled: !/^#([0-9a-f]{3}){1,2}$/i.test(colour) }}
      footer={
        <Button variant="default" disabled={busy} onClick={() => run("")}>
          No colour
        </Button>
      }
      onClose={onClose}
    >
      <Group gap="xs" justify="space-between">
        {Object.entries(swatches).map(([name, value], index) => (
          <ColorSwatch
            key={name}
            component="button"
            type="button"
            size={34}
            color={value}
            c="black"
            style={{ cursor: "pointer" }}
            aria-label={name}
            aria-pressed={colour === value}
            data-autofocus={index === 0 || undefined}
            onClick={() => setColour(value)}
          >
            {colour === value && <IconCheck size={16} />}
          </ColorSwatch>
        ))}
      </Group>
      <ColorInput label="Another colour" placeholder="#rrggbb" withEyeDropper={false} value={colour} onChange={setColour} />
    </Dialog>
  );
}
