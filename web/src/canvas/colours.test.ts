import { expect, test } from "vitest";
import { colourOf, labelColours } from "./colours";
import { processor } from "./fixtures";

const coloured = (colour: string) => processor("a", 0, 0, { style: { "background-color": colour } });

test("only a plain colour is taken from a style", () => {
  expect(["#F00", " #00ff80", "rgb(1, 2,300)"].map((text) => colourOf(coloured(text)))).toEqual([
    "rgb(255, 0, 0)",
    "rgb(0, 255, 128)",
    "rgb(1, 2, 255)",
  ]);
  for (const text of ["", "#12", "url(x)", "#fff;top:0"]) expect(colourOf(coloured(text))).toBeUndefined();
});

test("a label's text can be read on any colour, in both themes", () => {
  const luminance = (colour: string) => {
    const [r, g, b] = (colour.match(/\d+/g) ?? [])
      .map((part) => +part / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  for (let colour = 0; colour < 0x1000; colour++) {
    for (const dark of [false, true]) {
      const { fill, ink } = labelColours(coloured(`#${colour.toString(16).padStart(3, "0")}`), dark);
      const ratio = luminance(fill) / luminance(ink);
      expect(Math.max(ratio, 1 / ratio)).toBeGreaterThan(4.5);
    }
  }
});
