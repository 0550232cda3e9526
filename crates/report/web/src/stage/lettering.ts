// Writing in the picture. Lengths are in the pixels of a page.

import { Color } from "three";

import type { Scenery } from "./view";

export const FONT = "system-ui, sans-serif";
export const LABEL_FONT = `500 12px ${FONT}`;

export interface Inks {
  ink: string;
  paper: string;
  isLight: boolean;
}

/** The colours for writing on the background. */
export function inksOn({ background }: Scenery): Inks {
  const { r, g, b } = new Color(background);
  const isLight = 0.21 * r + 0.72 * g + 0.07 * b > 0.2;
  return isLight
    ? { isLight, ink: "#1b2027", paper: "#ffffffd9" }
    : { isLight, ink: "#e8ebef", paper: "#0d0f13c7" };
}

const ruler = document.createElement("canvas").getContext("2d");
if (ruler) ruler.font = LABEL_FONT;

export function lengthOf(label: string): number {
  return ruler?.measureText(label).width ?? 0;
}

/** The middle is left out, since labels tend to differ at their ends: in a number, a generation or a score. */
export function shortened(label: string, longest: number): string {
  const share = longest / lengthOf(label);
  if (share >= 1) return label;
  const letters = Array.from(label);
  const half = Math.max(1, Math.floor((letters.length * share) / 2) - 1);
  return [...letters.slice(0, half), "…", ...letters.slice(-half)].join("");
}
