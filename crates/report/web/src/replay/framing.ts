// Works out, once for each replay, what is worth looking at.

import { Box3, Sphere, Vector3 } from "three";

import type { Track } from "../log/track";
import { ballAt, moves, type Part, spread, vectorAt } from "./pose";

/** What the camera must fit in: an upright cylinder from its usual angle, and some balls from any angle. */
export interface Shot {
  centre: Vector3;
  radius: number;
  halfHeight: number;
  balls: Sphere[];
}

/** Something to follow: the mean of some paths, and how much room it takes. */
export interface Subject {
  paths: Track[];
  radius: number;
}

export interface Framing {
  /** All that happens, from start to end. */
  whole: Shot;
  /** What the automatic camera keeps in view. With none, it shows the whole. */
  subjects: Subject[];
  /** The part that stands for a log without contestants: the first that moves. */
  lead: Part;
  /** About the radius of a robot. */
  scale: number;
  /** Whether much lies below y = 0, so that the ground had better not hide it. */
  isSunken: boolean;
}

/** How many moments are looked at. */
const SAMPLES = 48;
/** Of a body with many parts, this many are enough to find its middle. */
const MOST_PATHS = 12;
/** A scene that grows this many times over between two of those moments has blown up. */
const BLOW_UP = 10;

export function frameUp(
  parts: Part[],
  contestants: { path?: Track; radius: number }[],
  frames: number,
): Framing {
  const movers = parts.filter(moves);
  const lead = movers.at(0) ?? parts[0];
  const bounds = parts.map((part) => boundsOver(part, frames));
  const whole = wholeShot(bounds, movers);
  const isSunken = parts.some((part) =>
    moments(part, frames).some((it) => ballAt(part, it).center.y < 1e-9 && !part.isTarget),
  );

  let subjects = contestants.flatMap(({ path, radius }) =>
    path && radius > 0 ? [{ paths: [path], radius }] : [],
  );
  const body = subjects.length > 0 ? undefined : travellingBody(lead, movers, frames);
  if (body) subjects = [body];
  const scale = subjects.length > 0 ? Math.max(...subjects.map((it) => it.radius)) : whole.radius / 2;
  // Soft bodies are seen from the side, where a far target would leave the robot a speck.
  const keepsTargets = subjects.length > 0 && !parts.some((part) => part.soft);
  const targets = parts.filter((part) => part.isTarget && keepsTargets);
  subjects.push(...targets.map((part) => ({ paths: [part.motion.t], radius: ballAt(part, 0).radius })));
  return { whole, subjects, lead, scale, isSunken };
}

/** How many frames there are before a simulation blows up, if it does. What follows must not set the scale. */
export function soundFrames(parts: Part[], frames: number): number {
  const start = parts.filter(moves).map((part) => ({ part, ball: ballAt(part, 0) }));
  const size = start.reduce((sum, { ball }) => sum.union(ball), new Sphere()).radius;
  const [samples, point] = [spread(0, frames - 1, Math.min(frames, SAMPLES)).map(Math.floor), new Vector3()];
  const strays = samples.map((frame) =>
    start.reduce(
      (most, { part, ball }) => Math.max(most, vectorAt(part.motion.t, frame, point).distanceTo(ball.center)),
      0,
    ),
  );
  const leap = strays.findIndex(
    (stray, at) => at > 1 && size > 0 && stray > BLOW_UP * (size + strays[at - 1]),
  );
  return leap < 0 ? frames : samples[leap - 1] + 1;
}

export function meanAt(paths: Track[], frame: number): Vector3 {
  const [sum, point] = [new Vector3(), new Vector3()];
  for (const path of paths) sum.add(vectorAt(path, frame, point));
  return sum.divideScalar(paths.length);
}

/** The furthest that any of the parts reaches from the mean of the paths. */
export function radiusAbout(paths: Track[], parts: Part[], frames: number): number {
  const ball = new Sphere();
  let radius = 0;
  for (const frame of spread(0, frames - 1, SAMPLES)) {
    const middle = meanAt(paths, frame);
    for (const part of parts)
      radius = Math.max(radius, ballAt(part, frame, ball).center.distanceTo(middle) + ball.radius);
  }
  return radius;
}

function moments(part: Part, frames: number): number[] {
  return moves(part) ? spread(0, frames - 1, Math.min(frames, SAMPLES)) : [0];
}

function boundsOver(part: Part, frames: number): Box3 {
  const [bounds, box, ball] = [new Box3(), new Box3(), new Sphere()];
  for (const frame of moments(part, frames)) {
    // A part that a scale of zero has hidden takes no room.
    if (ballAt(part, frame, ball).radius > 0) bounds.union(ball.getBoundingBox(box));
  }
  return bounds;
}

/** All that moves, and the scenery near it, but no floor or far wall. */
function wholeShot(bounds: Box3[], movers: Part[]): Shot {
  const box = movers.reduce((sum, part) => sum.union(bounds[part.index]), new Box3());
  const size = box.getSize(new Vector3()).length();
  const near = box.clone().expandByScalar(2.5 * size);
  const isNear = (it: Box3): boolean => near.containsBox(it) && it.getSize(new Vector3()).length() < 3 * size;
  for (const other of bounds) if (size === 0 || isNear(other)) box.union(other);
  if (box.isEmpty()) box.setFromCenterAndSize(new Vector3(), new Vector3(2, 2, 2));
  const sides = box.getSize(new Vector3());
  return {
    centre: box.getCenter(new Vector3()),
    radius: Math.max(sides.x, sides.z) / 2,
    halfHeight: sides.y / 2,
    balls: ballsInCorners(box),
  };
}

/** The largest balls that fit into a box, one pushed into each corner. */
function ballsInCorners(box: Box3): Sphere[] {
  const radius = Math.min(...box.getSize(new Vector3())) / 2;
  return cornersOf(box.clone().expandByScalar(-radius)).map((centre) => new Sphere(centre, radius));
}

/** The bits 1, 2 and 4 of a corner's place in the list tell whether it has the greater X, Y and Z. */
export function cornersOf({ min, max }: Box3): Vector3[] {
  return Array.from(
    { length: 8 },
    (_, bits) => new Vector3((bits & 1 ? max : min).x, (bits & 2 ? max : min).y, (bits & 4 ? max : min).z),
  );
}

/** The lead and the parts that go with it, if they go far enough to need following. */
function travellingBody(lead: Part, movers: Part[], frames: number): Subject | undefined {
  const samples = moments(lead, frames);
  const pathOf = ({ motion }: Part): Vector3[] =>
    samples.map((frame) => vectorAt(motion.t, frame, new Vector3()));
  const path = pathOf(lead);
  const travel = Math.max(...path.map((point) => point.clone().sub(path[0]).setY(0).length()));
  const body = movers.filter((part) => {
    const gaps = pathOf(part).map((point, index) => point.distanceTo(path[index]));
    return Math.max(...gaps) - Math.min(...gaps) < travel / 3;
  });
  // One of a crowd does not stand for it.
  if (body.length === 0 || (movers.length > 8 && body.length < movers.length / 4)) return undefined;
  const paths = spread(0, body.length - 1, Math.min(body.length, MOST_PATHS)).map(
    (it) => body[Math.round(it)].motion.t,
  );
  const radius = radiusAbout(paths, body, frames);
  return radius > 0 && travel > 2.5 * radius ? { paths, radius } : undefined;
}
