import type { Shape } from "../api/schema";

type Rgb = [number, number, number];

const labelYellow: Rgb = [255, 247, 215];
const darkGround: Rgb = [17, 21, 27];

/** Reads #rgb, #rrggbb or rgb(r, g, b). A style is the user's text, so nothing else reaches CSS. */
function parse(text = ""): Rgb | undefined {
  const hex = /^#([\da-f]{3}|[\da-f]{6})$/i.exec(text.trim())?.[1];
  const parts = hex
    ? (hex.length === 3 ? hex.replace(/./g, "$&$&") : hex).match(/../g)?.map((pair) => Number.parseInt(pair, 16))
    : /^rgb\((\d+), *(\d+), *(\d+)\)$/.exec(text.trim())?.slice(1).map(Number);
  const [red = 0, green = 0, blue = 0] = parts?.map((part) => Math.min(255, part)) ?? [];
  return parts && [red, green, blue];
}

function css(colour: Rgb): string {
  return `rgb(${colour.map(Math.round).join(", ")})`;
}

function mix(colour: Rgb, share: number, ground: Rgb): Rgb {
  const channel = (index: 0 | 1 | 2) => colour[index] * share + ground[index] * (1 - share);
  return [channel(0), channel(1), channel(2)];
}

function luminance([red, green, blue]: Rgb): number {
  const linear = (part: number) => (part <= 10 ? part / 3295 : ((part / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

/** The colour that the user gave a processor. */
export function colourOf({ style }: Shape): string | undefined {
  const colour = parse(style?.["background-color"]);
  return colour && css(colour);
}

/** A label's colours. The dark theme has only a tint of its colour, since labels are often as large as the screen. */
export function labelColours({ style }: Shape, dark: boolean): { fill: string; edge: string; ink: string } {
  const own = parse(style?.["background-color"]) ?? labelYellow;
  if (dark) return { fill: css(mix(own, 0.17, darkGround)), edge: css(mix(own, 0.4, darkGround)), ink: "rgb(235, 239, 243)" };
  const ink = luminance(own) > 0.179 ? "rgb(0, 0, 0)" : "rgb(255, 255, 255)";
  return { fill: css(own), edge: css(mix(own, 0.85, darkGround)), ink };
}

export function fontSizeOf({ style }: Shape): number {
  return Math.min(400, Math.max(6, Number.parseFloat(style?.["font-size"] ?? "") || 12));
}
