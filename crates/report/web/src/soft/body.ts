// A soft body's shape and commands at any moment. It lies in the plane z = 0.

import { Box3, Vector3 } from "three";

import { isActuator, type SoftBody } from "./unpack";

/** The points and the commands at a moment, laid out as one frame is. The last frame holds. */
export function rowAt({ values, width }: SoftBody, frame: number): Float32Array {
  const last = values.length / width - 1;
  const [from, to] = [0, 1].map((step) => width * Math.min(Math.floor(frame) + step, last));
  return values.slice(from, from + width).map((value, at) => value + (values[to + at] - value) * (frame % 1));
}

/** Each voxel's command in a row, which is 0 unless the voxel is an actuator. */
export function commandsIn({ materials, points }: SoftBody, row: Float32Array): number[] {
  let column = 2 * points;
  return materials.map((material) => (isActuator(material) ? row[column++] : 0));
}

export function deforms({ values, width }: SoftBody): boolean {
  return values.length > width;
}

export function boxAt(body: SoftBody, frame: number): Box3 {
  const [row, box, point] = [rowAt(body, frame), new Box3(), new Vector3()];
  for (let at = 0; at < 2 * body.points; at += 2) box.expandByPoint(point.set(row[at], row[at + 1], 0));
  return box.expandByVector(point.set(0, 0, body.depth / 2));
}
