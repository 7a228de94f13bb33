import { useWindowEvent } from "@mantine/hooks";
import { IconFileImport } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useCanvas } from "../canvas/store";
import classes from "./DropArea.module.css";
import { importFiles } from "./files";

/** Takes the shapes that are dragged from the toolbar, and flow files from anywhere. */
export function DropArea({ children }: { children: ReactNode }): ReactNode {
  const [hovering, setHovering] = useState(false);
  const accepts = ({ dataTransfer, defaultPrevented }: DragEvent) => {
    const { drawing } = useCanvas.getState();
    const covered = defaultPrevented || document.querySelector("[aria-modal=true]") !== null;
    return !covered && drawing !== undefined && !drawing.readOnly && dataTransfer?.types.includes("Files") === true;
  };
  // These are the window's, since a file that just misses the canvas would otherwise replace the page.
  useWindowEvent("dragover", (event) => {
    if (!accepts(event)) return;
    event.preventDefault();
    setHovering(true);
  });
  useWindowEvent("dragleave", (event) => event.relatedTarget === null && setHovering(false));
  useWindowEvent("drop", (event) => {
    setHovering(false);
    if (!accepts(event)) return;
    event.preventDefault();
    const at = useCanvas.getState().view?.toFlow({ x: event.clientX, y: event.clientY });
    void importFiles([...(event.dataTransfer?.files ?? [])], at);
  });
  return (
    <div className={classes.area} data-drop-area>
      {children}
      {hovering && (
        <div className={classes.invitation}>
          <span>
            <IconFileImport size={18} /> Drop a flow file to add it as a stopped group
          </span>
        </div>
      )}
    </div>
  );
}
