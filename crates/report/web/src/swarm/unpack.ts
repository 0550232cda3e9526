// Decodes a swarm's recording, as `docs/log-format.md` lays it out, so that any frame can be drawn at once.

import { inflated } from "../log/inflate";
import { type Header, type LayerHeader, widthOf } from "./header";
import { DATA, fault, Stream } from "./stream";

/** Each takes from 6 to 11 bytes of memory. */
const MOST_ROVER_FRAMES = 40_000_000;
const MOST_CELLS = 4096 ** 2;

export const ROLE = 15;
export const LADEN = 16;

/** The rovers of one frame, in rising order of id. Frames with the same rovers share `ids` and `groups`. */
export interface Crowd {
  ids: Uint32Array;
  groups: Uint8Array;
  /** In steps. */
  x: Uint16Array;
  y: Uint16Array;
  /** In 256ths of a turn. */
  headings: Uint8Array;
  /** The bits of `ROLE` and `LADEN`. */
  states: Uint8Array;
  /** The places of those whose readings and commands are in `signals`, one after another. */
  watched: Uint32Array;
  signals: Float32Array;
}

export interface Picture {
  peak: number;
  values: Uint8Array;
  /** Empty, but for trails. */
  directions: Uint8Array;
}

export interface Layer extends LayerHeader {
  columns: number;
  rows: number;
  pictures: Picture[];
  /** The greatest of their peaks. */
  peak: number;
}

export interface Swarm extends Omit<Header, "layers" | "bytes" | "data"> {
  layers: Layer[];
  /** One for each frame. */
  crowds: Crowd[];
  /** The most rovers in any frame. */
  most: number;
  /** For each group, a bit for each role that it ever shows. */
  roles: number[];
  hasLoads: boolean;
}

interface Roll extends Pick<Crowd, "ids" | "groups" | "watched"> {
  /** Places in the frame before. */
  dead: Uint32Array;
}

export async function unpack({ data, bytes, layers, ...head }: Header, frames: number): Promise<Swarm> {
  const stream = new Stream(await inflated(data, bytes, DATA));
  const rolls = readRolls(stream, frames, head.groups.length);
  const poses = readPoses(stream, rolls);
  const signals = readSignals(stream, rolls, head.groups.map(widthOf));
  const crowds = rolls.map(({ ids, groups, watched }, frame): Crowd => ({
    ids,
    groups,
    watched,
    ...poses[frame],
    signals: signals[frame],
  }));
  const pictured = layers.map((layer) => readLayer(stream, layer, head.size));
  if (stream.left > 0) throw fault(`is damaged: it has more than the log's ${frames} frames`);
  return { ...head, layers: pictured, crowds, ...census(crowds, head.groups.length) };
}

/** The memory that a worker can hand over instead of copying it. */
export function buffersOf({ crowds: [{ x, y, headings, signals }] }: Swarm): Transferable[] {
  return [x.buffer, y.buffer, headings.buffer, signals.buffer];
}

function readRolls(stream: Stream, frames: number, groupCount: number): Roll[] {
  let [ids, groups, nextId, total] = [new Uint32Array(), new Uint8Array(), 0, 0];
  return Array.from({ length: frames }, (): Roll => {
    const dead = stream.rising(0, ids.length);
    const born = stream.rising(nextId, 2 ** 32);
    const theirGroups = stream.take(born.length);
    if (theirGroups.some((it) => it >= groupCount)) throw fault("is damaged: a rover is of no group");
    const count = ids.length - dead.length + born.length;
    if ((total += count) > MOST_ROVER_FRAMES)
      throw fault(`its rovers times its frames are more than the limit of ${MOST_ROVER_FRAMES}`);
    if (dead.length + born.length > 0) {
      ids = renewed(ids, dead, born, new Uint32Array(count));
      groups = renewed(groups, dead, theirGroups, new Uint8Array(count));
      nextId = (born.at(-1) ?? nextId - 1) + 1;
    }
    return { ids, groups, dead, watched: stream.rising(0, count) };
  });
}

function renewed<T extends Uint8Array | Uint32Array>(
  before: T,
  dead: Uint32Array,
  born: ArrayLike<number>,
  out: T,
): T {
  let [from, to] = [0, 0];
  for (const end of [...dead, before.length]) {
    out.set(before.subarray(from, end), to);
    [from, to] = [end + 1, to + end - from];
  }
  out.set(born, to);
  return out;
}

/** Headings and states are summed where they lie. Typed arrays wrap round, as the differences need. */
function readPoses(stream: Stream, rolls: Roll[]): Pick<Crowd, "x" | "y" | "headings" | "states">[] {
  const total = rolls.reduce((sum, { ids }) => sum + ids.length, 0);
  const [x, y] = [0, 1].map(() => differences(stream.take(total), stream.take(total)));
  const [headings, states] = [stream.take(total), stream.take(total)];
  let [before, start] = [0, 0];
  return rolls.map(({ ids, dead }) => {
    for (let from = before, to = start, passed = 0; from < start; from++) {
      if (passed < dead.length && from - before === dead[passed]) {
        passed++;
        continue;
      }
      x[to] += x[from];
      y[to] += y[from];
      headings[to] += headings[from];
      states[to++] ^= states[from];
    }
    [before, start] = [start, start + ids.length];
    return {
      x: x.subarray(before, start),
      y: y.subarray(before, start),
      headings: headings.subarray(before, start),
      states: states.subarray(before, start),
    };
  });
}

function differences(low: Uint8Array, high: Uint8Array): Uint16Array {
  const values = new Uint16Array(low.length);
  for (let at = 0; at < low.length; at++) values[at] = ((low[at] | (high[at] << 8)) >> 1) ^ -(low[at] & 1);
  return values;
}

function readSignals(stream: Stream, rolls: Roll[], widths: number[]): Float32Array[] {
  const counts = rolls.map(({ watched, groups }) => watched.reduce((sum, it) => sum + widths[groups[it]], 0));
  const total = counts.reduce((sum, count) => sum + count, 0);
  const [a, b, c, d] = [0, 1, 2, 3].map(() => stream.take(total));
  const bits = new Uint32Array(total);
  for (let at = 0; at < total; at++) bits[at] = a[at] | (b[at] << 8) | (c[at] << 16) | (d[at] << 24);
  const numbers = new Float32Array(bits.buffer);
  let at = 0;
  return counts.map((count) => numbers.subarray(at, (at += count)));
}

function readLayer(stream: Stream, layer: LayerHeader, size: number[]): Layer {
  const [columns, rows] = size.map((side) => Math.ceil(side / layer.cell));
  if (columns * rows > MOST_CELLS) throw fault(`a layer has more than the limit of ${MOST_CELLS} cells`);
  const pictures = layer.peaks.map((peak) => ({
    peak,
    values: stream.take(columns * rows),
    directions: stream.take(layer.holds === "trails" ? columns * rows : 0),
  }));
  return { ...layer, columns, rows, pictures, peak: layer.peaks.reduce((a, b) => Math.max(a, b), 0) };
}

function census(crowds: Crowd[], groupCount: number): Pick<Swarm, "most" | "roles" | "hasLoads"> {
  const roles = new Uint16Array(groupCount);
  let [most, bits] = [0, 0];
  for (const { groups, states } of crowds) {
    most = Math.max(most, groups.length);
    for (let place = 0; place < groups.length; place++) {
      roles[groups[place]] |= 1 << (states[place] & ROLE);
      bits |= states[place];
    }
  }
  return { most, roles: [...roles], hasLoads: (bits & LADEN) !== 0 };
}
