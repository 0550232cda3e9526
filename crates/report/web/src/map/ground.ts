// Paints the floor and the layers, a pixel at a time.

import { lastUpTo } from "../log/track";
import { inksOn } from "../stage/lettering";
import type { Scenery } from "../stage/view";
import { colorOfCell } from "../swarm/livery";
import type { Layer, Picture, Swarm } from "../swarm/unpack";
import { mixed, OPAQUE, pixelOf } from "./pixels";
import { metresAt, type Sheet } from "./sheet";

/** The opacity of the greatest amount, and of a colour. */
const STRONGEST = 0.72;
/** Opacity is an amount's share of the peak to this power, so that a faint trail shows beside a busy one. */
const CONTRAST = 0.35;
/** Colours are on top, since they tell one wall or heap from another. */
const ORDER = ["trails", "amounts", "walls", "colours"];

export interface Shown {
  layer: Layer;
  picture: Picture;
}

export interface Tones {
  background: string;
  floor: string;
  isLight: boolean;
}

export function tonesOf(scenery: Scenery): Tones {
  return { background: scenery.background, floor: scenery.groundColor, isLight: inksOn(scenery).isLight };
}

/** In whole 256ths, of a cell with this byte in a picture with this peak. */
export function opacityOf(layer: Layer, byte: number, peak: number): number {
  if (layer.holds === "walls") return Math.floor(256 * Math.sqrt(byte / 255));
  const share = layer.holds === "colours" ? 1 : ((byte / 255) ** 2 * peak) / layer.peak;
  return Math.floor(256 * STRONGEST * share ** CONTRAST);
}

/** The latest picture of each layer that is not hidden, from the bottom up. */
export function shownLayers({ layers }: Swarm, frame: number, hidden: readonly string[]): Shown[] {
  return layers
    .filter(({ name, frames }) => !hidden.includes(name) && frames[0] <= frame)
    .map((layer) => ({ layer, picture: layer.pictures[lastUpTo(layer.frames, frame)] }))
    .sort((a, b) => ORDER.indexOf(a.layer.holds) - ORDER.indexOf(b.layer.holds));
}

export function paintGround(pixels: Int32Array, sheet: Sheet, shown: Shown[], tones: Tones): void {
  const { width, height } = sheet;
  const [xs, ys] = [width, height].map((count, axis) =>
    Float64Array.from({ length: count }, (_, pixel) => metresAt(sheet, axis, pixel + 0.5)),
  );
  const [left, right] = [xs.findIndex((it) => it >= 0), xs.findLastIndex((it) => it >= 0) + 1];
  const coats = shown.map((it) => new Coat(it, xs, ys, 1 / sheet.scale, tones.isLight));
  pixels.fill(OPAQUE | pixelOf(tones.background));
  for (let row = 0; row < height && left >= 0; row++) {
    if (!(ys[row] >= 0)) continue;
    const start = row * width;
    if (ys[row - 1] >= 0 && coats.every((coat) => coat.repeats(row))) {
      pixels.copyWithin(start, start - width, start);
    } else {
      pixels.fill(OPAQUE | pixelOf(tones.floor), start + left, start + right);
      for (const coat of coats) coat.paint(pixels.subarray(start, start + width), row, left, right);
    }
  }
}

/** One layer's picture, fitted to the pixels. */
class Coat {
  /** For each column and row of pixels, the first cell under it and the one after the last. */
  private readonly across: Int32Array[];
  private readonly down: Int32Array[];
  private readonly filled: Uint8Array;
  private readonly colors: Int32Array;
  private readonly opacities: Int32Array;

  constructor(
    private readonly shown: Shown,
    xs: Float64Array,
    ys: Float64Array,
    pixelSide: number,
    isLight: boolean,
  ) {
    const { layer, picture } = shown;
    this.across = spans(xs, pixelSide, layer.cell, layer.columns);
    this.down = spans(ys, pixelSide, layer.cell, layer.rows);
    this.filled = filledRowsOf(shown);
    const bytes = Int32Array.from({ length: 256 }, (_, byte) => byte);
    this.colors = bytes.map((byte) => pixelOf(colorOfCell(layer, byte, isLight)));
    this.opacities = bytes.map((byte) => opacityOf(layer, byte, picture.peak));
  }

  repeats(row: number): boolean {
    return this.down.every((cells) => cells[row] === cells[row - 1]);
  }

  /** A pixel over many cells has their mean, or of colours the greatest, so that nothing small is lost. */
  paint(line: Int32Array, row: number, left: number, right: number): void {
    const { colors, opacities } = this;
    const [{ values }, { columns, holds }] = [this.shown.picture, this.shown.layer];
    const [[firsts, ends], [bottom, top]] = [this.across, this.down.map((cells) => cells[row] * columns)];
    const [rows, isColours] = [(top - bottom) / columns, holds === "colours"];
    if (!this.filled.subarray(bottom / columns, top / columns).includes(1)) return;
    for (let column = left; column < right; column++) {
      const first = firsts[column];
      const end = ends[column];
      const count = rows * (end - first);
      let sum = count === 1 ? values[bottom + first] : 0;
      for (let start = bottom; count > 1 && start < top; start += columns) {
        for (let at = start + first; at < start + end; at++)
          sum = isColours ? Math.max(sum, values[at]) : sum + values[at];
      }
      if (sum === 0) continue;
      const byte = isColours || count === 1 ? sum : ((sum + count - 1) / count) | 0;
      line[column] = OPAQUE | mixed(line[column], colors[byte], opacities[byte]);
    }
  }
}

const filledRows = new WeakMap<Picture, Uint8Array>();

/** 1 for each row that has anything in it. Most rows of most layers have not. */
function filledRowsOf({ layer: { rows, columns }, picture }: Shown): Uint8Array {
  let filled = filledRows.get(picture);
  if (!filled) {
    filledRows.set(picture, (filled = new Uint8Array(rows)));
    for (let row = 0; row < rows; row++) {
      let at = row * columns;
      while (at < (row + 1) * columns && picture.values[at] === 0) at++;
      filled[row] = at < (row + 1) * columns ? 1 : 0;
    }
  }
  return filled;
}

/** The cells whose middles lie under each pixel, or else the one under the pixel's own middle. */
function spans(places: Float64Array, pixelSide: number, cell: number, count: number): Int32Array[] {
  const half = Math.max(pixelSide / cell, 1) / 2;
  const firsts = Int32Array.from(places, (it) =>
    Math.min(Math.max(Math.round(it / cell - half), 0), count - 1),
  );
  const ends = Int32Array.from(places, (it, at) =>
    Math.max(Math.min(Math.round(it / cell + half), count), firsts[at] + 1),
  );
  return [firsts, ends];
}
