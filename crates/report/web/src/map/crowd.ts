// Paints the rovers straight into pixels. The cost is that of the pixels which they cover, and needs no graphics
// card, without which WebGL would spend longer on setting up each small arrow than this does on painting it.

import { colorsOf, shapeOf } from "../swarm/livery";
import { Passage } from "../swarm/rovers";
import { LADEN, ROLE } from "../swarm/unpack";
import { mixed, OPAQUE, pixelOf } from "./pixels";
import { acrossOf, downOf, type Sheet } from "./sheet";
import { EXTENT, stampOf } from "./stamp";

/** Half a rover's length, in metres. */
const RADIUS = 0.45;
/** Where there is room, rovers are drawn larger than life, up to this radius in the pixels of a page. */
const LEGIBLE = 5;
/** With a smaller radius, in pixels, a rover is one pixel. */
const SPECK = 1.1;
/** A heap of rovers is drawn smaller, rather than paint each pixel more than this many times. */
const MOST_COATS = 12;
/** In 256ths. */
const GHOST_OPACITY = 140;

/** The radius with which rovers are drawn, in the sheet's pixels, of which `ratio` make one of a page. */
export function radiusOn({ swarm: { size, most }, scale }: Sheet, ratio: number): number {
  const spacing = scale * Math.sqrt((size[0] * size[1]) / Math.max(most, 1));
  return Math.max(RADIUS * scale, Math.min(0.36 * spacing, LEGIBLE * ratio));
}

/** `ink` is for outlines and loads. A `ghost` has that one colour. */
export function paintCrowd(
  pixels: Int32Array,
  sheet: Sheet,
  frame: number,
  { ratio, ink, ghost }: { ratio: number; ink: string; ghost?: string },
): void {
  const { swarm, width, height } = sheet;
  const passage = new Passage(swarm, frame);
  const { groups, states } = passage.crowd;
  const colors = Int32Array.from(colorsOf(swarm).flat(), (color) => pixelOf(ghost ?? color));
  const [dark, opacity] = [pixelOf(ink), ghost ? GHOST_OPACITY : 256];
  const natural = radiusOn(sheet, ratio);
  const radius = natural < SPECK ? natural : Math.min(natural, roomFor(passage, sheet, natural));
  const stamps = swarm.groups.map((_, group) => stampOf(shapeOf(group), radius));
  const reach = radius < SPECK ? 0 : EXTENT * radius + 1;

  passage.visit((place, pose) => {
    const x = acrossOf(sheet, pose.x);
    const y = downOf(sheet, pose.y);
    if (!(x >= -reach && x < width + reach && y >= -reach && y < height + reach)) return;
    const color = colors[16 * groups[place] + (states[place] & ROLE)];
    const isLaden = (states[place] & LADEN) !== 0;
    const column = Math.floor(x) | 0;
    const row = Math.floor(y) | 0;
    if (radius < SPECK) {
      pixels[row * width + column] = OPAQUE | (isLaden ? mixed(color, dark, 128) : color);
      return;
    }
    const mask = stamps[groups[place]].mask(x - column, y - row, pose.heading, isLaden);
    for (let at = 0; at < mask.length; at += 4) {
      const across = column + mask[at];
      const down = row + mask[at + 1];
      if (across < 0 || across >= width || down < 0 || down >= height) continue;
      const own = mask[at + 3] > 0 ? mixed(color, dark, mask[at + 3]) : color;
      const pixel = down * width + across;
      pixels[pixel] = OPAQUE | mixed(pixels[pixel], own, (opacity * mask[at + 2]) >> 8);
    }
  });
}

/** The greatest radius at which those in view stay within `MOST_COATS`. */
function roomFor(passage: Passage, sheet: Sheet, radius: number): number {
  const { width, height } = sheet;
  const room = (count: number): number => Math.sqrt((MOST_COATS * width * height) / count) / (2 * EXTENT);
  if (room(passage.crowd.ids.length) >= radius) return radius;
  let count = 0;
  passage.visit((_, { x, y }) => {
    const isAcross = Math.abs(acrossOf(sheet, x) - width / 2) < width / 2 + 2 * radius;
    if (isAcross && Math.abs(downOf(sheet, y) - height / 2) < height / 2 + 2 * radius) count++;
  });
  return room(count);
}
