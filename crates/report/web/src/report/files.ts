// A figure as a file.

import { download } from "../download";
import { type Axis, cellOf, type Figure, type Point } from "./data";

/** How text begins that a spreadsheet would run. */
const FORMULA = /^[=+\-@\t\r]/;

/** Black on white, whatever the page's theme. */
export function saveSvg(svg: SVGSVGElement, title: string): void {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  copy.setAttribute("color", "black");
  copy.style.background = "white";
  download(
    new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }),
    fileName(title, "svg"),
  );
}

export function saveCsv(figure: Figure, points: Point[]): void {
  const columns = columnsOf(figure);
  const rows = [
    columns.map(([name]) => heading(name)),
    ...points.map((point) => columns.map(([, of]) => of(point))),
  ];
  download(
    new Blob(
      rows.map((row) => `${row.map(cell).join()}\n`),
      { type: "text/csv" },
    ),
    fileName(figure.title, "csv"),
  );
}

type Column = [name: string, of: (point: Point) => unknown];

function columnsOf({ kind, x, y, grid }: Figure): Column[] {
  const series: Column = ["series", (it) => it.series.label];
  const replicate: Column = ["replicate", (it) => it.replicate];
  const score: Column = ["score", (it) => it.low];
  const replay: Column = ["replay", (it) => it.replay];
  const place: Column[] = [
    [x, (it) => it.x ?? it.series.label],
    [y, (it) => it.y],
  ];
  if (kind === "matrix") return [...place, score];
  if (kind === "front" || kind === "sheet") return [series, replicate, ...place, replay];
  if (kind === "family")
    return [series, replicate, ["id", (it) => it.low], ["ancestor", (it) => it.high], ...place, replay];
  if (grid) {
    const edges = [...edgesOf(x, grid[0], "x"), ...(y === "" ? [] : edgesOf(y, grid[1], "y"))];
    return [series, replicate, ...edges, score, replay];
  }
  const row: Column = ["row", (it) => (it.replicate === null ? "median" : "run")];
  return [series, row, replicate, ...place, ["low", (it) => it.low], ["high", (it) => it.high]];
}

function edgesOf(label: string, axis: Axis, key: "x" | "y"): Column[] {
  return ["from", "to"].map((word, end) => [
    `${heading(label)} ${word}`,
    (it) => Number(cellOf(axis, Number(it[key]))[end].toFixed(12)),
  ]);
}

/** An objective such as `-energy` is put in brackets, which keep its meaning and which no spreadsheet runs. */
function heading(name: string): string {
  return FORMULA.test(name) ? `(${name})` : name;
}

/** Text that a spreadsheet would run as a formula gets an apostrophe before it. */
function cell(value: unknown): string {
  if (typeof value !== "string") return typeof value === "number" ? String(value) : "";
  const text = FORMULA.test(value) && Number.isNaN(Number(value)) ? `'${value}` : value;
  return /[",;\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function fileName(title: string, extension: string): string {
  return `${title
    .toLowerCase()
    .replaceAll("'", "")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 100)}.${extension}`;
}
