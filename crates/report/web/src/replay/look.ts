// How an object looks, which the user may change.

import type { Declared } from "../log/format";

export interface Look {
  /** Red, green and blue as displayed, from 0 to 1. */
  color: readonly number[];
  opacity: number;
  metallic: number;
  roughness: number;
  hidden: boolean;
}

export function lookOf({ material: { color, metallic, roughness }, rabbitstew }: Declared): Look {
  return {
    color: color.slice(0, 3),
    opacity: color.at(3) ?? 1,
    metallic,
    roughness,
    hidden: !!rabbitstew.hidden,
  };
}

/** The properties in which a look differs from the one that it was made from. */
export function changesBetween(before: Look, after: Look): Partial<Look> {
  const keys = (Object.keys(after) as (keyof Look)[]).filter(
    (key) => String(after[key]) !== String(before[key]),
  );
  return Object.fromEntries(keys.map((key) => [key, after[key]]));
}

/** Okabe and Ito's colours, which stay distinct under colour blindness, in the order that contestants get. */
const PALETTE = ["#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];

export function paletteColor(index: number): string {
  return PALETTE[index % PALETTE.length];
}

export function toHex(color: readonly number[]): string {
  const digits = color.slice(0, 3).map((part) =>
    Math.round(part * 255)
      .toString(16)
      .padStart(2, "0"),
  );
  return `#${digits.join("")}`;
}

export function fromHex(hex: string): number[] {
  return [1, 3, 5].map((at) => Math.round((parseInt(hex.slice(at, at + 2), 16) / 255) * 1e4) / 1e4);
}
