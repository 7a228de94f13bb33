import { useStage } from "./stage";

const [showMs, hideMs] = [400, 250];

let wanted: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Shows a component's card after a pause, or none. The pause lets the pointer cross to the card, which asks for itself. */
export function askForTip(id: string | undefined): void {
  if (id === wanted) return;
  wanted = id;
  clearTimeout(timer);
  timer = setTimeout(() => useStage.setState({ tip: id }), id ? showMs : hideMs);
}

export function hideTip(): void {
  wanted = undefined;
  clearTimeout(timer);
  if (useStage.getState().tip) useStage.setState({ tip: undefined });
}
