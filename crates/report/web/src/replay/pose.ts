// Where things are at any moment. A moment is a frame number, with a fraction.

import { type BufferGeometry, type Matrix4, Quaternion, Sphere, Vector3 } from "three";

import type { Contacts } from "../log/format";
import { lastUpTo, type Motion, type Track } from "../log/track";
import type { SoftBody } from "../soft/unpack";
import { boundsOf } from "./shapes";

/** One of a log's objects. */
export interface Part {
  index: number;
  /** Unique within its log. */
  name: string;
  label: string;
  /** The name of its shape. */
  mesh: string;
  shape: BufferGeometry;
  motion: Motion;
  /** The part that it is a piece of, or else its own index. */
  owner: number;
  contestant?: number;
  isTarget: boolean;
  contacts: Contacts[];
  /** If there is one, it is drawn in place of the part and its pieces, which are boxes near it. */
  soft?: SoftBody;
}

const [translation, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
const [nextVector, nextRotation] = [new Vector3(), new Quaternion()];

/** The keys on either side of a moment, and how far it lies from the first to the second. */
function span({ frames }: Track, frame: number): [number, number, number] {
  const key = lastUpTo(frames, frame);
  if (key === frames.length - 1) return [key, key, 0];
  return [key, key + 1, Math.max(0, frame - frames[key]) / (frames[key + 1] - frames[key])];
}

export function vectorAt(track: Track, frame: number, out: Vector3): Vector3 {
  const [key, next, share] = span(track, frame);
  return out.fromArray(track.values, 3 * key).lerp(nextVector.fromArray(track.values, 3 * next), share);
}

export function rotationAt(track: Track, frame: number, out: Quaternion): Quaternion {
  const [key, next, share] = span(track, frame);
  return out.fromArray(track.values, 4 * key).slerp(nextRotation.fromArray(track.values, 4 * next), share);
}

export function matrixAt({ motion }: Part, frame: number, out: Matrix4): Matrix4 {
  vectorAt(motion.t, frame, translation);
  rotationAt(motion.r, frame, rotation);
  vectorAt(motion.s, frame, scale);
  // A scale of exactly zero would leave a flat shape without normals.
  return out.compose(translation, rotation, scale.set(scale.x || 1e-9, scale.y || 1e-9, scale.z || 1e-9));
}

/** A ball about a part, roughly as large as the part looks. */
export function ballAt({ motion, shape, mesh }: Part, frame: number, out = new Sphere()): Sphere {
  const bounds = boundsOf(shape);
  vectorAt(motion.s, frame, scale);
  const sides = bounds.getSize(out.center).multiply(scale);
  out.radius = (mesh === "sphere" ? Math.max(...sides.toArray().map(Math.abs)) : sides.length()) / 2;
  bounds
    .getCenter(out.center)
    .multiply(scale)
    .applyQuaternion(rotationAt(motion.r, frame, rotation));
  out.center.add(vectorAt(motion.t, frame, translation));
  return out;
}

/** Whether a part is a soft body or one of its boxes, so that its own shape is not drawn. */
export function standsInForSoft({ soft, owner }: Part, parts: readonly Part[]): boolean {
  return !!(soft ?? parts[owner].soft);
}

export function moves({ motion: { t, r, s } }: Part): boolean {
  return t.frames.length + r.frames.length + s.frames.length > 3;
}

/** So many values from `first` to `last`, evenly spaced. */
export function spread(first: number, last: number, count: number): number[] {
  return Array.from(
    { length: count },
    (_, index) => first + ((last - first) * index) / Math.max(1, count - 1),
  );
}
