// A rover's shape at one size, as the pixels that it covers.

import type { Shape } from "../swarm/livery";

/** No shape reaches further than this many radii. */
export const EXTENT = 1.35;

/** Below this radius, in pixels, masks are kept, for this many headings and this many places each way within a pixel. */
const SMALL = 9;
const HEADINGS = 64;
const PLACES = 4;
const MOST_KEPT = 32;

/**
 * Four numbers for each pixel: how far right and down it is from the one under the rover's middle, and in 256ths how
 * much of it is covered, and how much of that is ink.
 */
type Mask = Int16Array;

const kept = new Map<string, Stamp>();

/** Radii are rounded to an eighth of a pixel, so that a stamp lasts from picture to picture. */
export function stampOf(shape: Shape, exactRadius: number): Stamp {
  const radius = Math.round(8 * exactRadius) / 8;
  const key = [radius, shape].join();
  const stamp = kept.get(key) ?? new Stamp(shape, radius);
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(key, stamp);
  return stamp;
}

export class Stamp {
  /** For each edge, a, b and c such that a × forward + b × |left| + c is the depth within it, in pixels. */
  private readonly edges: Float64Array;
  private readonly masks = new Array<Mask | undefined>(2 * HEADINGS * PLACES ** 2).fill(undefined);
  private scratch?: Mask;

  constructor(
    shape: Shape,
    private readonly radius: number,
  ) {
    const edges = shape.slice(1).flatMap(([u, v], index) => {
      const [fromU, fromV] = shape[index];
      const length = Math.hypot(u - fromU, v - fromV);
      const [a, b] = [(fromV - v) / length, (u - fromU) / length];
      return [a, b, -(a * u + b * v) * radius];
    });
    this.edges = Float64Array.from(edges);
  }

  /** `x` and `y` place the rover within its pixel, from 0 up to 1. The mask may be good only until the next. */
  mask(x: number, y: number, heading: number, isLaden: boolean): Mask {
    if (this.radius >= SMALL) return this.trace(x, y, heading, isLaden);
    const column = (x * PLACES) & (PLACES - 1);
    const row = (y * PLACES) & (PLACES - 1);
    const notch = Math.floor(heading * (HEADINGS / (2 * Math.PI)) + 0.5) & (HEADINGS - 1);
    const index = 2 * ((notch * PLACES + row) * PLACES + column) + (isLaden ? 1 : 0);
    return (this.masks[index] ??= this.trace(
      (column + 0.5) / PLACES,
      (row + 0.5) / PLACES,
      (2 * Math.PI * notch) / HEADINGS,
      isLaden,
    ).slice());
  }

  /** A pixel is covered by as much as its middle lies within all three edges. */
  private trace(x: number, y: number, heading: number, isLaden: boolean): Mask {
    const { edges, radius } = this;
    const [cos, sin, reach] = [Math.cos(heading), Math.sin(heading), Math.ceil(EXTENT * radius)];
    const rim = radius < 4 ? 0 : Math.min(radius / 10, 2);
    const load = isLaden ? 0.3 * radius + 0.7 : 0;
    const mask = (this.scratch ??= new Int16Array(4 * (2 * reach + 1) ** 2));
    let length = 0;
    for (let row = -reach; row <= reach; row++) {
      const up = y - row - 0.5;
      for (let column = -reach; column <= reach; column++) {
        const across = column + 0.5 - x;
        const u = across * cos + up * sin;
        const v = Math.abs(up * cos - across * sin);
        const first = edges[0] * u + edges[1] * v + edges[2];
        const second = edges[3] * u + edges[4] * v + edges[5];
        const third = edges[6] * u + edges[7] * v + edges[8];
        if (first <= -0.5 || second <= -0.5 || third <= -0.5) continue;
        const depth = Math.min(first, second, third);
        const outline = 0.6 * Math.min(rim + 0.5 - depth, rim, 1);
        mask[length++] = column;
        mask[length++] = row;
        mask[length++] = 256 * Math.min(depth + 0.5, 1);
        mask[length++] = 256 * Math.max(outline, Math.min(load - Math.sqrt(u * u + v * v), 1), 0);
      }
    }
    return mask.subarray(0, length);
  }
}
