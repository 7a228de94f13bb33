export interface WaitingReason {
  label: string;
  detail: string;
  /** It is how the flow was set up to work, and no sign of trouble. */
  routine?: boolean;
}

/** What each value of a live status's `waiting` means to an operator. */
export const waitingReasons: Record<string, WaitingReason | undefined> = {
  "disk full": { label: "Disk full", detail: "It goes on when the disk has room." },
  "back pressure": { label: "Back pressure", detail: "A connection that it feeds is full." },
  yielding: { label: "Yielding", detail: "It pauses for its yield duration, as after a failure." },
  "penalized input": { label: "Input penalized", detail: "All that it could take is waiting out a penalty." },
  schedule: { label: "Waiting for schedule", detail: "Its next scheduled run is not due yet.", routine: true },
  "group busy": { label: "Group busy", detail: "The group takes more once all that is in it has left.", routine: true },
  "rest of batch": {
    label: "Waiting for batch",
    detail: "The group lets nothing out until its whole batch is done.",
    routine: true,
  },
  "filling bins": { label: "Filling bins", detail: "It holds FlowFiles until a bin is full or old enough.", routine: true },
  "rate limit": { label: "Rate limit", detail: "It keeps FlowFiles queued until its rate allows them.", routine: true },
};
