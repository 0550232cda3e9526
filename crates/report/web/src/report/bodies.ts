// The figures that are made of pictures of robots: a contact sheet, and a family tree.

import * as Plot from "@observablehq/plot";

import type { Figure, Point } from "./data";
import { colorOf, type Options, WIDTH } from "./drawing";
import { named } from "./elites";

const COLUMNS = 5;
/** The room for each robot, its picture's share of that, and the line for its label, in pixels. */
const TILE = { width: WIDTH / COLUMNS, height: 92, picture: 60, label: 16 };
/** The space between the frames of neighbours: across, and down, where a tree has its branches. */
const GAP = { across: 8, down: 12 };

/** A robot, and the middle of its tile. */
interface Tile extends Point {
  across: number;
  down: number;
}

function tile(point: Point, column: number, row: number): Tile {
  return { ...point, across: (column + 0.5) * TILE.width, down: (row + 0.5) * TILE.height };
}

export function sheet(_: Figure, points: Point[]): Options {
  const tiles = points.map((it, at) => tile(it, at % COLUMNS, Math.floor(at / COLUMNS)));
  return tiled(
    tiles,
    (it) => `r${it.replicate ?? ""}: ${short(it.y)}`,
    (it) => `replicate ${it.replicate ?? ""}: outcome ${it.y}`,
  );
}

/** Each robot is a row below its ancestor. Each line ends in a column of its own, and a fork is over its first line. */
export function family(_: Figure, points: Point[]): Options {
  let column = 0;
  const place = (ancestor: number | null, row: number): Tile[] =>
    points
      .filter((it) => it.high === ancestor)
      .flatMap((point) => {
        const [own, below] = [tile(point, column, row), place(point.low, row + 1)];
        if (below.length === 0) column++;
        return [own, ...below];
      });
  const tiles = place(null, 0);
  const reach = (TILE.height - GAP.down) / 2;
  const branches = tiles.flatMap(({ across, down, high }) => {
    const above = tiles.find((it) => it.low === high);
    const corners = above && [
      [above.across, above.down + reach],
      [above.across, down - TILE.height / 2],
      [across, down - TILE.height / 2],
      [across, down - reach],
    ];
    return corners ? [Plot.line(corners, { strokeOpacity: 0.6 })] : [];
  });
  const options = tiled(
    tiles,
    (it) => `g${it.x ?? ""}: ${short(it.y)}`,
    (it) => `robot ${it.low ?? ""}, born in generation ${it.x ?? ""}: score ${short(it.y)}`,
  );
  return { ...options, marks: [branches, options.marks] };
}

/** Draws in pixels, with no axes. */
function tiled(tiles: Tile[], label: (tile: Point) => string, title: (tile: Point) => string): Options {
  const height = Math.max(...tiles.map((it) => it.down)) + TILE.height / 2;
  const [halfWidth, halfHeight] = [(TILE.width - GAP.across) / 2, (TILE.height - GAP.down) / 2];
  const inert = { x: "across", y: "down", pointerEvents: "none" };
  return {
    height,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    opacity: { type: "identity" },
    marks: [
      Plot.rect(tiles, {
        x1: (it: Tile) => it.across - halfWidth,
        x2: (it: Tile) => it.across + halfWidth,
        y1: (it: Tile) => it.down - halfHeight,
        y2: (it: Tile) => it.down + halfHeight,
        r: 4,
        fill: colorOf,
        fillOpacity: (it: Tile) => (it.isPlayable ? 0.14 : 0.05),
        title,
        render: named(tiles, title),
      }),
      Plot.image(
        tiles.filter((it) => it.picture !== null),
        { ...inert, src: "picture", width: 2 * halfWidth - 6, height: TILE.picture, dy: 1 - TILE.label / 2 },
      ),
      Plot.text(tiles, { ...inert, text: label, dy: halfHeight - TILE.label / 2 }),
    ],
  };
}

/** A robot whose whole generation failed has no score. */
function short(score: number | null): string {
  return score === null ? "failed" : String(Number(score.toPrecision(3)));
}
