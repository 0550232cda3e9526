// The figures that have one value for each run: by arm, and by the values of a swept key.

import * as Plot from "@observablehq/plot";

import type { Figure, Point } from "./data";
import { axis, colorOf, type Options, seriesOf, split, WIDTH } from "./drawing";
import { LEADING, widthOf, wrapped } from "./text";

/** Of the labels at the left of rows, in pixels. */
const WIDEST_LABEL = 250;
/** Between the labels of a sweep's values. */
const GAP = 10;

export function strips(figure: Figure, points: Point[]): Options {
  const [[runs, medians], series] = [split(points), seriesOf(points)];
  const rows = labelledRows(
    series.map((it) => it.label),
    series.length > 10 ? 16 : 34,
  );
  const row = { y: (it: Point) => series.indexOf(it.series) };
  const values = runs.map((it) => it.y);
  return {
    height: 50 + rows.height,
    marginTop: 10,
    marginLeft: rows.margin,
    x: { ...axis(figure.y, values), grid: true, nice: true, inset: 10 },
    y: { domain: series.keys(), type: "band", padding: 0.35 },
    marks: [
      rows.axis,
      Plot.barX(medians.filter(hasInterval), {
        ...row,
        x1: "low",
        x2: "high",
        fill: colorOf,
        fillOpacity: 0.25,
      }),
      Plot.dot(runs, { ...row, x: "y", stroke: colorOf, r: 3, title: titleOf }),
      Plot.tickX(medians, { ...row, x: "y", strokeWidth: 2 }),
    ],
  };
}

/** The values of the key go across, or down the side if their names are too long for that. */
export function sweep(figure: Figure, given: Point[], marginTop: number): Options {
  const [levels, series] = [[...new Set(given.map((it) => String(it.x)))], seriesOf(given)];
  const areNumbers = levels.every((it) => Number.isFinite(Number(it)));
  if (areNumbers) levels.sort((a, b) => Number(a) - Number(b));
  // Levels are evenly spaced, and series stand a little apart at each.
  const placeOf = (it: Point): number =>
    levels.indexOf(String(it.x)) +
    (0.4 * (series.indexOf(it.series) - (series.length - 1) / 2)) / (series.length + 1);
  const [runs, medians] = split(given.toSorted((a, b) => placeOf(a) - placeOf(b)));
  const stride = Math.ceil(((widthOf(...levels) + GAP) * levels.length) / (WIDTH - 80));
  const isUpright = areNumbers || stride === 1;

  const place = isUpright ? { x: placeOf, y: "y" } : { y: placeOf, x: "y" };
  const [intervals, bar] = [
    medians.filter(hasInterval),
    { stroke: colorOf, strokeWidth: 6, strokeOpacity: 0.3 },
  ];
  const marks = [
    Plot.dot(runs, { ...place, stroke: colorOf, r: 2.5, strokeOpacity: 0.5, title: titleOf }),
    isUpright
      ? Plot.ruleX(intervals, { ...bar, x: placeOf, y1: "low", y2: "high" })
      : Plot.ruleY(intervals, { ...bar, y: placeOf, x1: "low", x2: "high" }),
    seriesOf(medians).map((own) =>
      Plot.line(
        medians.filter((it) => it.series === own),
        { ...place, stroke: own.color, strokeWidth: 2, strokeDasharray: own.dashes, marker: "dot" },
      ),
    ),
  ];
  if (isUpright) {
    const ticks = [...levels.keys()].filter((it) => it % stride === 0);
    return {
      x: {
        ...axis(figure.x),
        domain: [-0.5, levels.length - 0.5],
        ticks,
        tickFormat: (it: number) => levels[it],
      },
      marks,
    };
  }
  const rows = labelledRows(levels, 44);
  return {
    height: marginTop + 36 + rows.height,
    marginLeft: rows.margin,
    x: { ...axis(figure.y), grid: true, nice: true, inset: 10 },
    y: { domain: [levels.length - 0.5, -0.5] },
    marks: [rows.axis, marks],
  };
}

/** Rows that are numbered from 0, each with its whole label at the left, and each at least so high. */
function labelledRows(
  labels: string[],
  least: number,
): { axis: Plot.Markish; margin: number; height: number } {
  const lines = labels.map((label) => wrapped(label, WIDEST_LABEL));
  const tickFormat = (row: number): string => lines[row].join("\n");
  return {
    axis: Plot.axisY([...labels.keys()], { label: null, tickSize: 0, lineHeight: 1.1, tickFormat }),
    margin: 14 + widthOf(...lines.flat()),
    height: labels.length * Math.max(least, ...lines.map((it) => LEADING * it.length + 6 * (it.length - 1))),
  };
}

function hasInterval({ low }: Point): boolean {
  return low !== null;
}

function titleOf({ replicate, y }: Point): string {
  return `replicate ${replicate ?? ""}: ${y}`;
}
