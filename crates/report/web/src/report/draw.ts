// Draws a figure as one SVG element, its key included, so that it can be saved as it is.

import * as Plot from "@observablehq/plot";

import { family, sheet } from "./bodies";
import type { Figure, Point } from "./data";
import { axis, colorOf, extent, HEIGHT, number, type Options, seriesOf, split, WIDTH } from "./drawing";
import { archive, front } from "./elites";
import { keyTo } from "./key";
import { strips, sweep } from "./outcomes";
import { FONT_SIZE } from "./text";

export function draw(figure: Figure, points: Point[]): SVGSVGElement {
  const key = keyTo(
    ["strips", "matrix", "archive", "sheet", "family"].includes(figure.kind) ? [] : seriesOf(points),
  );
  const marginTop = 14 + key.height;
  const { marks, ...options } = PLOTS[figure.kind](figure, points, marginTop);
  const rules = figure.rule === undefined || figure.kind === "matrix" ? [] : [figure.rule];
  const [runs] = split(points);
  const [across, up] = [runs.map((it) => Number(it.x)), runs.map((it) => it.y)];
  const svg = Plot.plot({
    width: WIDTH,
    height: HEIGHT + marginTop,
    marginTop,
    marginLeft: 60,
    marginBottom: 36,
    style: { fontSize: `${FONT_SIZE}px`, background: "none" },
    x: axis(figure.x, across),
    y: { ...axis(figure.y, [...up, ...rules]), grid: true },
    ...options,
    marks: [rules.map((rule) => Plot.ruleY([rule], { strokeOpacity: 0.5 })), marks],
  }) as SVGSVGElement;
  svg.append(key.group);
  return svg;
}

const PLOTS: Record<Figure["kind"], (figure: Figure, points: Point[], marginTop: number) => Options> = {
  curves: (_, points) => {
    const [runs, medians] = split(points);
    const [place, strokeOpacity] = [{ x: "x", y: "y" }, medians.length === 0 ? 0.8 : 0.3];
    const bySeries = seriesOf(medians).map((series) => medians.filter((it) => it.series === series));
    const band = (own: Point[]): Plot.Markish =>
      own.some((it) => it.low !== null)
        ? Plot.areaY(own, { x: "x", y1: "low", y2: "high", fill: colorOf(own[0]), fillOpacity: 0.18 })
        : null;
    const median = (own: Point[]): Plot.Markish =>
      Plot.line(own, {
        ...place,
        stroke: colorOf(own[0]),
        strokeWidth: 2,
        strokeDasharray: own[0].series.dashes,
        marker: own.length <= 15 ? "dot" : "none",
      });
    return {
      marks: [
        bySeries.map(band),
        Plot.line(runs, { ...place, z: runOf, stroke: colorOf, strokeWidth: 1, strokeOpacity }),
        bySeries.map(median),
      ],
    };
  },
  cloud: (_, points) => ({
    // Series stand a few pixels apart, or the last would hide the others.
    marks: seriesOf(points).map((series, index) =>
      Plot.dot(
        points.filter((it) => it.series === series),
        { x: "x", y: "y", dx: 3 * index, fill: series.color, r: 1.4, fillOpacity: 0.5 },
      ),
    ),
  }),
  map: (figure, points) => {
    const [[left, right], [bottom, top]] = [
      extent(points.map((it) => Number(it.x))),
      extent(points.map((it) => it.y)),
    ];
    const [width, height] = [WIDTH - 80, HEIGHT - 36];
    const scale = 0.55 * Math.max((right - left) / width, (top - bottom) / height, 1e-4);
    const about = (middle: number, size: number): number[] => [middle - scale * size, middle + scale * size];
    const line = { x: "x", y: "y", z: runOf };
    return {
      x: { ...axis(figure.x), domain: about((left + right) / 2, width), grid: true },
      y: { ...axis(figure.y), domain: about((bottom + top) / 2, height), grid: true },
      marks: [
        Plot.line(points, { ...line, stroke: colorOf }),
        Plot.dot(points, Plot.selectLast({ ...line, fill: colorOf })),
      ],
    };
  },
  matrix: ({ x, y, rule = 0 }, points) => {
    const reach = Math.max(1e-9, ...points.map((it) => Math.abs(Number(it.low) - rule)));
    const cell = { x: "x", y: "y" };
    return {
      x: { label: x, type: "band", tickFormat: number },
      y: { label: y, type: "band", reverse: true, tickFormat: number },
      color: {
        type: "linear",
        domain: [rule - reach, rule, rule + reach],
        range: ["#e69f00", "#f5f5f5", "#56a0d3"],
      },
      marks: [
        Plot.cell(points, { ...cell, fill: "low" }),
        Plot.text(points.length <= 150 ? points : [], {
          ...cell,
          fill: "black",
          text: (it: Point) => Number(it.low).toFixed(2),
        }),
      ],
    };
  },
  strips,
  sweep,
  front,
  archive,
  sheet,
  family,
};

function runOf({ series, replicate }: Point): string {
  return `${series.label} ${replicate ?? ""}`;
}
