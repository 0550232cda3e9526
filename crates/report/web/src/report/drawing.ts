// What every kind of figure is drawn with.

import type * as Plot from "@observablehq/plot";

import type { Point, Series } from "./data";

export const WIDTH = 520;
export const HEIGHT = 290;
/** Over a longer stretch of whole numbers, Plot's own ticks are whole. */
const SHORT_SPAN = 12;

/** What a kind of figure changes of the usual plot. */
export type Options = Omit<Plot.PlotOptions, "marks"> & { marks: Plot.Markish };

/**
 * The channel of a point's colour. Plot takes any text that CSS knows, such as the name "red", for a colour,
 * so no name may go into such a channel.
 */
export function colorOf({ series }: Point): string {
  return series.color;
}

export function seriesOf(points: Point[]): Series[] {
  return [...new Set(points.map((it) => it.series))];
}

/** The points of runs, and those of medians. */
export function split(points: Point[]): [Point[], Point[]] {
  return [points.filter((it) => it.replicate !== null), points.filter((it) => it.replicate === null)];
}

export function extent(values: number[]): number[] {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

/** An axis. If the `values` on it are all whole, as generations are, so are its ticks. */
export function axis(label: string, values: number[] = []): Plot.ScaleOptions {
  const [low, high] = extent(values);
  const isShort = values.length > 0 && high - low <= SHORT_SPAN && values.every(Number.isInteger);
  const ticks = isShort ? Array.from({ length: high - low + 1 }, (_, step) => low + step) : undefined;
  return { label, labelArrow: "none", labelAnchor: "center", tickFormat: number, ticks };
}

export function number(value: number): string {
  return String(Number(value.toPrecision(6)));
}

export function element(name: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}
