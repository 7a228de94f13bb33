import type { Position } from "../../api/schema";
import { type Box, grown } from "../geometry";
import { wrap } from "./wrap";

/** Draws on a 2D canvas with the theme's colours and type. A change of either needs a new one. */
export class Pen {
  readonly dark = document.documentElement.dataset.mantineColorScheme === "dark";
  private readonly style: CSSStyleDeclaration;
  private readonly family: string;
  private readonly colours = new Map<string, string>();
  /** The width of each letter at a size of 100, by weight. Adding these up is much faster than measuring each text. */
  private readonly widths = new Map<string, number>();
  private readonly ruler = document.createElement("canvas").getContext("2d");
  private font = "";
  private context?: CanvasRenderingContext2D;

  constructor(themed: Element) {
    this.style = getComputedStyle(themed);
    this.family = this.style.fontFamily;
  }

  /** Starts a picture whose top left corner is at a point, on a plain ground. */
  begin(canvas: HTMLCanvasElement, { x, y, width, height }: Box, ground: string): void {
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    this.context = canvas.getContext("2d", { alpha: false }) ?? undefined;
    this.font = "";
    const scale = across / width;
    this.context?.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
    this.fade(false);
    this.box(grown({ x, y, width, height }, 1), ground);
  }

  fade(faded: boolean): void {
    if (this.context) this.context.globalAlpha = faded ? 0.4 : 1;
  }

  box({ x, y, width, height }: Box, colour: string, radius = 0): void {
    const { context } = this;
    if (!context) return;
    context.fillStyle = this.resolve(colour);
    // A square corner is several times cheaper, and a small radius does not show.
    if (radius < 2) {
      context.fillRect(x, y, width, height);
      return;
    }
    context.beginPath();
    context.roundRect(x, y, width, height, radius);
    context.fill();
  }

  line(points: Position[], colour: string, width: number): void {
    const context = this.trace(points);
    if (!context) return;
    context.strokeStyle = this.resolve(colour);
    context.lineWidth = width;
    context.lineJoin = "bevel";
    context.stroke();
  }

  polygon(points: Position[], colour: string): void {
    const context = this.trace(points);
    if (!context) return;
    context.fillStyle = this.resolve(colour);
    context.fill();
  }

  /** Breaks a text into lines that fit a width. */
  lines(text: string, { size, weight }: Type, width: number, most: number): string[] {
    return wrap(text, (width * 100) / size, most, (letter) => this.widthOf(letter, weight));
  }

  /** Writes lines downwards from a point, which is at their left or their centre. */
  write(lines: string[], { x, y }: Position, { size, weight, colour }: Type, align: CanvasTextAlign = "left"): void {
    const { context } = this;
    if (!context) return;
    const font = `${weight} ${size}px ${this.family}`;
    if (font !== this.font) context.font = this.font = font;
    context.fillStyle = this.resolve(colour);
    context.textAlign = align;
    lines.forEach((line, index) => {
      context.fillText(line, x, Math.round(y + size * (index * leading + 0.94)));
    });
  }

  private trace(points: Position[]): CanvasRenderingContext2D | undefined {
    this.context?.beginPath();
    for (const { x, y } of points) this.context?.lineTo(x, y);
    return this.context;
  }

  private widthOf(letter: string, weight: number): number {
    let width = this.widths.get(weight + letter);
    if (width === undefined) {
      if (this.ruler) this.ruler.font = `${weight} 100px ${this.family}`;
      width = this.ruler?.measureText(letter).width ?? 60;
      this.widths.set(weight + letter, width);
    }
    return width;
  }

  private resolve(colour: string): string {
    if (!colour.startsWith("var(")) return colour;
    const value = this.colours.get(colour) ?? this.style.getPropertyValue(colour.slice(4, -1));
    this.colours.set(colour, value);
    return value;
  }
}

export interface Type {
  size: number;
  weight: number;
  colour: string;
}

/** The height of a line of text, over its size. */
export const leading = 1.16;

/** Calls a listener when a pen has to be replaced: the theme has changed, or a font has arrived. */
export function onRestyle(listener: () => void): () => void {
  const themes = new MutationObserver(listener);
  themes.observe(document.documentElement, { attributeFilter: ["data-mantine-color-scheme"] });
  document.fonts.addEventListener("loadingdone", listener);
  return () => {
    themes.disconnect();
    document.fonts.removeEventListener("loadingdone", listener);
  };
}
