// Where the camera is. That depends on the time alone, and not on what was shown before, so scrubbing has no
// lag and every export repeats.

import { Box3, Euler, MathUtils, type PerspectiveCamera, Sphere, Vector3 } from "three";

import { meanAt, type Shot, type Subject } from "../replay/framing";
import { ballAt, spread } from "../replay/pose";
import { frameAt, hasSoftBodies, type Replay } from "../replay/replay";
import { type Follow, HOME, type Orbit } from "./view";

/** From the top of the picture to the bottom, in degrees. */
export const FIELD_OF_VIEW = 35;
/** Seconds before and after the present over which a subject's path is smoothed. */
const SMOOTHING = 0.6;
const TAPS = spread(-1, 1, 27).slice(1, -1);
/** A soft robot's task lies in the terrain about it, and nothing is under that. These are in the robot's radii. */
const SOFT = { room: 1.8, lift: 0.45 };

/** What to fit in, to follow something in a replay. */
export function shotOf(replay: Replay, follow: Follow, time: number): Shot {
  const subjects = subjectsOf(replay, follow);
  if (subjects.length === 0) return replay.framing.whole;
  const { room, lift } = hasSoftBodies(replay) ? SOFT : { room: subjects.length > 1 ? 1.15 : 1.5, lift: 0 };
  return enclosing(
    subjects.map((it) => {
      const [centre, radius] = [smoothed(replay, it, time), it.radius * room];
      centre.y += lift * it.radius;
      return { centre, radius, halfHeight: 0.6 * radius, balls: [new Sphere(centre, radius)] };
    }),
  );
}

function subjectsOf({ framing, contestants, parts, log }: Replay, follow: Follow): Subject[] {
  if (follow === "nothing") return [];
  const contestant = contestants.find((_, index) => follow === `contestant:${index}`);
  if (contestant?.path && contestant.radius > 0)
    return [{ paths: [contestant.path], radius: contestant.radius }];
  const part = follow.startsWith("object:") ? parts.find((it) => `object:${it.name}` === follow) : undefined;
  if (!part) return framing.subjects;
  const own = Math.max(...spread(0, log.frames - 1, 5).map((frame) => ballAt(part, frame).radius));
  return [{ paths: [part.motion.t], radius: MathUtils.clamp(framing.scale, own, 8 * own) || framing.scale }];
}

/** A mean with Hann's weights. It takes out the bob of a gait, and looks as far ahead as back, so it never lags. */
function smoothed(replay: Replay, { paths, radius }: Subject, time: number): Vector3 {
  const [now, last] = [frameAt(replay, time), replay.log.frames - 1];
  const reach = Math.min(Math.max(SMOOTHING / replay.log.timeStep, 2), last);
  // Past either end the path is continued by its mirror image, which keeps a steady motion steady.
  const at = (frame: number): Vector3 => {
    const end = MathUtils.clamp(frame, 0, last);
    return end === frame
      ? meanAt(paths, frame)
      : meanAt(paths, end)
          .multiplyScalar(2)
          .sub(meanAt(paths, 2 * end - frame));
  };
  const [present, offset] = [at(now), new Vector3()];
  for (const tap of TAPS) {
    const weight = (1 + Math.cos(Math.PI * tap)) / (TAPS.length + 1);
    offset.addScaledVector(at(now + tap * reach).sub(present), weight);
  }
  // However wild the motion, the subject stays in the picture.
  const stray = offset.length() / radius;
  return present.addScaledVector(offset, stray > 1e-6 ? Math.tanh(stray) / stray : 1);
}

export function enclosing(shots: Shot[]): Shot {
  const box = new Box3();
  for (const { centre, radius, halfHeight } of shots) {
    box.union(
      new Box3().setFromCenterAndSize(centre, new Vector3(radius, halfHeight, radius).multiplyScalar(2)),
    );
  }
  const centre = box.getCenter(new Vector3());
  const radius = Math.max(...shots.map((it) => it.centre.clone().sub(centre).setY(0).length() + it.radius));
  return { centre, radius, halfHeight: (box.max.y - box.min.y) / 2, balls: shots.flatMap((it) => it.balls) };
}

/** How far off a camera must be to fit a shot in. As it orbits, it backs away only if it would lose something. */
export function fittingDistance(shot: Shot, aspect: number, { bearing, height }: Orbit): number {
  const { centre, radius, halfHeight, balls } = shot;
  const [slope, tilt] = [Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)), MathUtils.degToRad(HOME.height)];
  const across = Math.hypot(radius / (slope * aspect), radius);
  const upright = (halfHeight * Math.cos(tilt) + radius * Math.sin(tilt)) / slope + radius / 2;

  const intoCamera = new Euler(MathUtils.degToRad(height), MathUtils.degToRad(-bearing), 0);
  const needs = balls.map((ball) => {
    const { x, y, z } = ball.center.clone().sub(centre).applyEuler(intoCamera);
    // The distance at which the ball touches an edge of the picture that has this slope.
    const touching = (offset: number, edge: number): number =>
      z + (Math.abs(offset) + ball.radius * Math.hypot(1, edge)) / edge;
    return Math.max(touching(x, slope * aspect), touching(y, slope));
  });
  return Math.max(1.05 * across, 1.05 * upright, ...needs);
}

/** The unit vector towards something with this bearing and height, in degrees. */
export function towards(bearing: number, height: number): Vector3 {
  return new Vector3().setFromSphericalCoords(
    1,
    MathUtils.degToRad(90 - height),
    MathUtils.degToRad(bearing),
  );
}

/** Sets a camera in its orbit about a centre, and returns the point that it looks at. */
export function place(camera: PerspectiveCamera, centre: Vector3, unit: number, orbit: Orbit): Vector3 {
  const [target, distance] = [
    new Vector3(...orbit.pan).multiplyScalar(unit).add(centre),
    orbit.distance * unit,
  ];
  camera.position.copy(target).addScaledVector(towards(orbit.bearing, orbit.height), distance);
  camera.lookAt(target);
  [camera.near, camera.far] = [distance / 50, Math.max(distance, unit) * 200];
  camera.updateProjectionMatrix();
  camera.updateMatrixWorld();
  return target;
}
