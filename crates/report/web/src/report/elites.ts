// The figures whose points are robots: a Pareto front, and the archive of MAP-Elites.

import * as Plot from "@observablehq/plot";

import { cellOf, type Figure, type Point } from "./data";
import { axis, colorOf, element, number, type Options, WIDTH } from "./drawing";

/** Viridis without its ends, which would be lost on a dark page and on a light one. */
const SHADES = { scheme: "viridis", range: [0.18, 0.94] } as const;
/** The legend's bar, in pixels. */
const RAMP = { left: 150, width: 180, top: 8, height: 10, steps: 45 };
const MOST_TICKS = 10;
/** What an archive's margins take in all, and the greatest height of a cell that has a picture, in pixels. */
const MARGINS = { across: 80, down: 68 };
const LARGEST_CELL = 90;

export function front(figure: Figure, points: Point[]): Options {
  // In the order in which the arrow keys visit them.
  const filmed = points.filter((it) => it.replay !== null).sort((a, b) => Number(a.x) - Number(b.x));
  const others = points.filter((it) => it.replay === null);
  const title = (it: Point): string =>
    `${it.series.label}, replicate ${it.replicate ?? ""}: ${figure.x} ${number(Number(it.x))}, ${figure.y} ${number(it.y)}`;
  const dot = { x: "x", y: "y", fill: colorOf, title };
  const scale = { grid: true, nice: true, inset: 8 };
  return {
    x: { ...axis(figure.x), ...scale },
    y: { ...axis(figure.y), ...scale },
    opacity: { type: "identity" },
    marks: [
      Plot.dot(others, { ...dot, r: 2.2, fillOpacity: 0.4 }),
      // The unseen rim makes a dot easier to hit.
      Plot.dot(filmed, {
        ...dot,
        r: 4.5,
        fillOpacity: (it: Point) => (it.isPlayable ? 1 : 0.4),
        stroke: "transparent",
        strokeWidth: 4,
        render: named(filmed, title),
      }),
    ],
  };
}

export function archive(figure: Figure, given: Point[]): Options {
  const { x, y, grid } = figure;
  if (!grid) return { marks: [] };
  const isFlat = y === "";
  const points = given.toSorted((a, b) => a.y - b.y || Number(a.x) - Number(b.x));
  const [across, up] = [
    (it: Point): number[] => cellOf(grid[0], Number(it.x)),
    (it: Point): number[] => cellOf(grid[1], it.y),
  ];
  const stretch = (label: string, ends: number[]): string => `${label} ${ends.map(rough).join(" to ")}`;
  const title = (it: Point): string =>
    `${stretch(x, across(it))}${isFlat ? "" : `, ${stretch(y, up(it))}`}: score ${number(Number(it.low))}`;
  const [xScale, yScale] = grid.map(({ range, cells }, index) => {
    const stride = Math.ceil(cells / MOST_TICKS);
    const edges = Array.from({ length: Math.floor(cells / stride) + 1 }, (_, at) => (at * stride) / cells);
    const ticks = edges.map((share) => range[0] + share * (range[1] - range[0]));
    return { ...axis(index ? y : x), domain: range, ticks, tickFormat: rough };
  });
  const middle = (ends: (it: Point) => number[]) => (it: Point) => (ends(it)[0] + ends(it)[1]) / 2;
  // Unless all cells play, a dot tells which do.
  const marked = points.every((it) => it.isPlayable) ? [] : points.filter((it) => it.isPlayable);
  const pictured = points.filter((it) => it.picture !== null);
  // A cell that has a picture is square, unless the figure would be taller than it is wide.
  const cellWidth = (WIDTH - MARGINS.across) / grid[0].cells;
  const cellHeight = Math.min(cellWidth, LARGEST_CELL, (WIDTH - MARGINS.across) / grid[1].cells);
  const dot = { x: middle(across), y: middle(up), pointerEvents: "none" };
  const corner = pictured.length > 0 ? { dx: 4 - cellWidth / 2, dy: 4 - cellHeight / 2 } : {};
  return {
    height: pictured.length > 0 ? MARGINS.down + grid[1].cells * cellHeight : isFlat ? 130 : 340,
    marginTop: 32,
    x: xScale,
    y: isFlat ? { domain: grid[1].range, axis: null } : yScale,
    color: { type: "linear", ...SHADES },
    marks: [
      Plot.frame({ strokeOpacity: 0.3 }),
      Plot.rect(points, {
        x1: (it: Point) => across(it)[0],
        x2: (it: Point) => across(it)[1],
        y1: (it: Point) => up(it)[0],
        y2: (it: Point) => up(it)[1],
        fill: "low",
        inset: Math.max(grid[0].cells, grid[1].cells) > 50 ? 0 : 0.5,
        title,
        render: named(points, title),
      }),
      Plot.image(pictured, { ...dot, src: "picture", width: cellWidth - 5, height: cellHeight - 5 }),
      Plot.dot(marked, { ...dot, ...corner, r: 1.5, fill: "white" }),
      (_: unknown, { scales }: Plot.ScaleFunctions) => legend(scales.color),
    ],
  };
}

/** Makes a button of each point. `picking.ts` gives them life. */
export function named(points: Point[], nameOf: (point: Point) => string): Plot.RenderFunction {
  return (indices, scales, values, dimensions, context, next) => {
    const group = next?.(indices, scales, values, dimensions, context) ?? null;
    [...(group?.children ?? [])].forEach((shape, at) => {
      const point = points[indices[at]];
      shape.setAttribute("role", "button");
      shape.setAttribute("aria-label", nameOf(point));
      shape.setAttribute("data-replay", point.replay ?? "");
    });
    return group;
  };
}

/** Plot's own is an element apart, which a saved figure would lack. */
function legend(color: Plot.Scale | undefined): SVGElement {
  const group = element("g", { "aria-label": "legend", "shape-rendering": "crispEdges" });
  const [low, high] = [...(color?.domain ?? [])] as number[];
  const { left, width, top, height, steps } = RAMP;
  for (let step = 0; step < steps; step++) {
    const fill = String(color?.apply(low + ((high - low) * step) / (steps - 1)));
    const [x, side] = [left + (width * step) / steps, width / steps];
    // Each overlaps the next, or seams would show.
    group.append(
      element("rect", { x: `${x}`, y: `${top}`, width: `${side + 1}`, height: `${height}`, fill }),
    );
  }
  const write = (text: string, x: number, anchor: string): void => {
    const place = { x: `${x}`, y: `${top + height - 1}`, "text-anchor": anchor };
    group.appendChild(element("text", place)).textContent = text;
  };
  write(`score  ${rough(low)}`, left - 6, "end");
  write(rough(high), left + width + 7, "start");
  return group;
}

/** To four figures, and with no trace of rounding where a cell's edge is at zero. */
function rough(value: number): string {
  return String(Number(Number(value.toFixed(12)).toPrecision(4)));
}
