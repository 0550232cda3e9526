// A figure as a file.

import { download } from "../download";
import type { Figure, Point } from "./data";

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

export function saveCsv({ kind, title, x, y }: Figure, points: Point[]): void {
  const columns: [string, (point: Point) => unknown][] =
    kind === "matrix"
      ? [
          [x, (it) => it.x],
          [y, (it) => it.y],
          ["score", (it) => it.low],
        ]
      : [
          ["series", (it) => it.series],
          ["row", (it) => (it.replicate === null ? "median" : "run")],
          ["replicate", (it) => it.replicate],
          [x, (it) => it.x ?? it.series],
          [y, (it) => it.y],
          ["low", (it) => it.low],
          ["high", (it) => it.high],
        ];
  const rows = [columns.map(([name]) => name), ...points.map((point) => columns.map(([, of]) => of(point)))];
  download(
    new Blob(
      rows.map((row) => `${row.map(cell).join()}\n`),
      { type: "text/csv" },
    ),
    fileName(title, "csv"),
  );
}

/** Text that a spreadsheet would run as a formula gets an apostrophe before it. */
function cell(value: unknown): string {
  if (typeof value !== "string") return typeof value === "number" ? String(value) : "";
  const text = /^[=+\-@\t\r]/.test(value) && Number.isNaN(Number(value)) ? `'${value}` : value;
  return /[",;\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function fileName(title: string, extension: string): string {
  return `${title
    .toLowerCase()
    .replaceAll("'", "")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 100)}.${extension}`;
}
