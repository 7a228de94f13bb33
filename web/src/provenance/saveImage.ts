import { downloadBlob } from "../ui/download";

const paint = ["fill", "stroke", "stroke-width", "font-family", "font-size", "font-weight"];

/** Saves a drawing as an SVG file that needs no style sheet. */
export function saveImage(drawing: SVGSVGElement, filename: string): void {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  for (const [at, original] of drawing.querySelectorAll("*").entries()) {
    const style = getComputedStyle(original);
    for (const name of paint) copies[at]?.setAttribute(name, style.getPropertyValue(name).replace(/currentcolor/i, style.color));
    for (const name of ["class", "style", "tabindex", "role", "aria-pressed"]) copies[at]?.removeAttribute(name);
  }
  const backdrop = document.createElementNS(drawing.namespaceURI, "rect");
  const fill = getComputedStyle(drawing).getPropertyValue("--surface-sunken");
  for (const [name, value] of Object.entries({ width: "100%", height: "100%", fill })) backdrop.setAttribute(name, value);
  copy.prepend(backdrop);
  downloadBlob(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }), filename);
}
