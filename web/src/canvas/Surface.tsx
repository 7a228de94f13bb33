import { Button, Stack } from "@mantine/core";
import { type ReactNode, useLayoutEffect, useState } from "react";
import { Refusal } from "../api/client";
import { useRead } from "../api/reads";
import type { Drawing } from "../api/schema";
import { Empty } from "../ui/Empty";
import { Failure } from "../ui/Failure";
import { Loading } from "../ui/Loaded";
import { links } from "../ui/location";
import { Board } from "./Board";
import type { Handlers } from "./input";
import { findPlaces, homeless, placed } from "./places";
import { useCanvas } from "./store";
import classes from "./surface.module.css";

interface SurfaceProps extends Handlers {
  groupId: string;
}

/** Puts a drawing in the store once all its shapes have a place. It returns why that failed, if it did. */
function usePublished(drawing: Drawing | undefined): unknown {
  const [failure, setFailure] = useState<unknown>();
  const id = drawing?.id;
  useLayoutEffect(() => {
    if (id) return () => useCanvas.setState({ drawing: undefined, shapes: new Map(), links: new Map(), selection: new Set() });
  }, [id]);
  useLayoutEffect(() => {
    if (!drawing) return;
    let current = true;
    const publish = () => {
      if (!current) return;
      setFailure(undefined);
      useCanvas.setState({ drawing, lastGroupId: drawing.id, ...placed(drawing) });
    };
    if (homeless(drawing).length === 0) publish();
    else findPlaces(drawing).then(publish, setFailure);
    return () => {
      current = false;
    };
  }, [drawing]);
  return failure;
}

/** Draws a group, fills `useCanvas`, and turns gestures into edits. */
export function Surface({ groupId, ...handlers }: SurfaceProps): ReactNode {
  const read = useRead("GET /runnel-api/process-groups/{id}/drawing", { id: groupId });
  const status = read.error instanceof Refusal ? read.error.status : undefined;
  // After any other failure the last drawing stays, since it may well be right.
  // One from an earlier visit is not shown meanwhile, since commands would act on what is no longer so.
  const drawing = status === 404 || status === 403 || !read.isFetchedAfterMount ? undefined : read.data;
  const error = usePublished(drawing) ?? read.error;
  const shown = useCanvas((canvas) => drawing !== undefined && canvas.drawing?.id === drawing.id);

  if (drawing && shown) {
    return (
      <>
        <Board key={drawing.id} groupId={drawing.id} {...handlers} />
        {/* The header already tells of a server that cannot be reached. */}
        {Boolean(error) && status !== 0 && (
          <div className={classes.stale}>
            <Failure error={error} title="The canvas may be out of date" />
          </div>
        )}
      </>
    );
  }
  return (
    <Stack className={classes.surface} align="center" justify="center" gap="sm">
      {!error && <Loading />}
      {status === 404 ? <Empty>This group does not exist. It may have been deleted.</Empty> : <Failure error={error} />}
      {/* A lost connection recovers by itself, while a reload would end on the browser's error page. */}
      {Boolean(error) &&
        status !== 0 &&
        (status === 404 || (status === 403 && groupId !== "root") ? (
          <Button component="a" href={links.group()}>
            Go to the root group
          </Button>
        ) : (
          <Button variant="default" onClick={() => location.reload()}>
            Reload
          </Button>
        ))}
    </Stack>
  );
}
