// How fast an object goes, worked out from its positions.

import { Vector3 } from "three";

import { ballAt, type Part } from "./pose";

/**
 * Loggers leave out a move that is below some tolerance, and write the sum of such moves once it has grown. So a move
 * of less than this share of the object's radius is taken to have lasted since the move before.
 */
const SLIGHT = 0.5;

/** In each frame, the speed on the way to the next. The last frame has the speed at which it was reached. */
export function speedsOf(part: Part, frames: number, timeStep: number): Float32Array {
  const [track, speeds] = [part.motion.t, new Float32Array(frames)];
  const [before, after] = [new Vector3(), new Vector3()];
  /** The frames between which it last moved. */
  let [from, to] = [0, 0];
  for (let key = 1; key < track.frames.length; key++) {
    const distance = before
      .fromArray(track.values, 3 * key - 3)
      .distanceTo(after.fromArray(track.values, 3 * key));
    if (distance === 0) continue;
    const isSlight = distance < SLIGHT * ballAt(part, track.frames[key]).radius;
    [from, to] = [isSlight ? to : track.frames[key - 1], track.frames[key]];
    speeds.fill(distance / ((to - from) * timeStep), from, to);
  }
  // The log may have ended before the next move was due to be written.
  const isUnderWay = to === frames - 1 || (to - from > 1 && frames - 1 - to <= to - from);
  return isUnderWay ? speeds.fill(speeds[from], to) : speeds;
}
