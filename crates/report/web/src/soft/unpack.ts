// Checks and decodes a log's soft bodies, as `docs/log-format.md` lays them out.

import { Fault, quoted } from "../log/fault";
import type { Declared } from "../log/format";
import { inflated } from "../log/inflate";
import type { Packed } from "./header";

/** Evolution Gym's codes. */
export const MATERIALS = { rigid: 1, soft: 2, horizontal: 3, vertical: 4, fixed: 5 };

/** For all the soft bodies of a log together. The command line has the same limits. */
const LIMITS = [
  { most: 10_000, noun: "voxels" },
  { most: 40_000, noun: "points" },
  { most: 20_000_000, noun: "stored numbers" },
];
const STEPS_PER_METRE = 1e4;
const STEPS_PER_COMMAND = 100;

export interface SoftBody extends Omit<Packed, "frames" | "data"> {
  /** The length of a row: the X and Y of each point, and then each actuator's command. */
  width: number;
  /** A row for each frame. */
  values: Float32Array;
}

export function isActuator(material: number): boolean {
  return material === MATERIALS.horizontal || material === MATERIALS.vertical;
}

/** By the index of the object that carries each. */
export async function softBodiesOf(objects: Declared[], frames: number): Promise<Map<number, SoftBody>> {
  const [bodies, totals] = [new Map<number, SoftBody>(), [0, 0, 0]];
  for (const [index, { name, rabbitstew }] of objects.entries()) {
    if (!rabbitstew.soft) continue;
    const { data, frames: own, ...body } = rabbitstew.soft;
    const place = `object ${quoted(name)}: rabbitstew.soft`;
    const width = 2 * body.points + body.materials.filter(isActuator).length;
    const fault =
      faultOf(rabbitstew.soft, frames) ?? excess(totals, [body.materials.length, body.points, width * own]);
    if (fault) throw new Fault(place + fault);
    const bytes = await inflated(data, 4 * width * own, `${place}.data`);
    bodies.set(index, { ...body, width, values: decoded(bytes, width, 2 * body.points) });
  }
  return bodies;
}

/** Words to follow the path of the body's key. */
function faultOf({ materials, corners, points, frames }: Packed, most: number): string | undefined {
  if (frames < 1 || frames > most) return `.frames: expected from 1 to the log's ${most}, not ${frames}`;
  const voxel = corners.findIndex((it) => new Set(it).size < 4 || Math.max(...it) >= points);
  if (voxel >= 0) return `.corners[${voxel}]: expected 4 different points, each below ${points}`;
  if (materials.length === 0 || materials.length !== corners.length)
    return ": materials and corners must have one length, of at least 1";
  const odd = materials.findIndex((it) => it < MATERIALS.rigid || it > MATERIALS.fixed);
  return odd < 0 ? undefined : `.materials[${odd}]: expected a code from 1 to 5, not ${materials[odd]}`;
}

/** Adds a body's counts to the totals, and tells which limit they pass, if any. */
function excess(totals: number[], counts: number[]): string | undefined {
  const passed = LIMITS.find(({ most }, at) => (totals[at] += counts[at]) > most);
  return passed && `: the log's soft bodies pass the limit of ${passed.most} ${passed.noun}`;
}

/** Each column is stored as the zigzag codes of its second differences, and the codes as four planes of bytes. */
function decoded(bytes: Uint8Array, width: number, coordinates: number): Float32Array {
  const count = bytes.length / 4;
  const values = new Float32Array(count);
  for (let column = 0, at = 0; column < width; column++) {
    const steps = column < coordinates ? STEPS_PER_METRE : STEPS_PER_COMMAND;
    for (let to = column, value = 0, rate = 0; to < count; to += width, at++) {
      const code =
        bytes[at] | (bytes[count + at] << 8) | (bytes[2 * count + at] << 16) | (bytes[3 * count + at] << 24);
      rate = (rate + ((code >>> 1) ^ -(code & 1))) | 0;
      value = (value + rate) | 0;
      values[to] = value / steps;
    }
  }
  return values;
}
