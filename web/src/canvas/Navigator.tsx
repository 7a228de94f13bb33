import { Tooltip, UnstyledButton } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconMap, IconMapOff, IconMaximize, IconMinus, IconPlus, IconZoomReset } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { keyLabel } from "../commands/keys";
import { type Command, useOffer } from "../commands/registry";
import { IconButton } from "../ui/IconButton";
import { fit, useCamera, zoomTo } from "./camera";
import { contains } from "./geometry";
import { Minimap } from "./Minimap";
import { useStage } from "./stage";
import classes from "./surface.module.css";
import { sightOf } from "./viewport";

const zoomStep = 1.3;
const section = "View";
const zoomBy = (factor: number) => () => zoomTo(useCamera.getState().zoom * factor);

const zoomOut = { id: "zoom out", section, title: "Zoom out", icon: IconMinus, keys: ["-"], run: zoomBy(1 / zoomStep) };
const zoomIn = { id: "zoom in", section, title: "Zoom in", icon: IconPlus, keys: ["+", "="], run: zoomBy(zoomStep) };
const fitAll = { id: "fit", section, title: "Fit", icon: IconMaximize, keys: ["0"], run: () => fit() };
const actualSize = { id: "actual size", section, title: "Actual size", icon: IconZoomReset, keys: ["1"], run: () => zoomTo(1) };
const commands: Command[] = [zoomIn, zoomOut, fitAll, actualSize];

function ZoomButton({ command: { title, icon, keys, run } }: { command: typeof fitAll }): ReactNode {
  return <IconButton label={title} hint={keys.map(keyLabel)[0]} icon={icon} onClick={run} />;
}

function ZoomLevel(): ReactNode {
  return `${useCamera(({ zoom }) => Math.round(zoom * 100))}%`;
}

/** The minimap and the zoom controls. */
export function Navigator(): ReactNode {
  useOffer(commands);
  const [wanted, setMapped] = useLocalStorage<boolean | undefined>({ key: "runnel-minimap", getInitialValueInEffect: false });
  const { bounds, items } = useStage(({ scene }) => scene);
  // Until the user chooses, it is there only when it can help, since it covers a corner of the flow.
  const needed = useCamera((camera) => items.length > 0 && !contains(sightOf(camera), bounds));
  const mapped = wanted ?? needed;
  return (
    <div className={classes.navigator}>
      {mapped && <Minimap />}
      <div className={classes.zoom}>
        <ZoomButton command={zoomOut} />
        <Tooltip label={`${actualSize.title} (${actualSize.keys[0]})`}>
          <UnstyledButton className={classes.level} aria-label={actualSize.title} onClick={actualSize.run}>
            <ZoomLevel />
          </UnstyledButton>
        </Tooltip>
        <ZoomButton command={zoomIn} />
        <ZoomButton command={fitAll} />
        <IconButton
          label={mapped ? "Hide the minimap" : "Show the minimap"}
          icon={mapped ? IconMapOff : IconMap}
          onClick={() => setMapped(!mapped)}
        />
      </div>
    </div>
  );
}
