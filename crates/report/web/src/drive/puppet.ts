// A replay with no past, which is posed as the frames arrive. It is changed in place, because the stage builds
// its meshes again for every new replay.

import { Quaternion, Vector3 } from "three";

import { rotationFault, vectorFault } from "../log/format";
import type { Track } from "../log/track";
import { meanAt, radiusAbout, type Subject } from "../replay/framing";
import type { Part } from "../replay/pose";
import type { Replay } from "../replay/replay";
import type { Frame } from "./server";

/** A driver needs to see further than a spectator: this many times the robot's radius. */
const ROOM = 2.2;
/** In seconds. The camera cannot look ahead here, so it takes out the bob of a gait by lagging this much. */
const LAG = 0.25;

/** A robot, with its middle and the point behind that on which the camera rests. */
interface Followed {
  parts: Part[];
  middle: Track;
  aim: Track;
  radius: number;
}

export class Puppet {
  private readonly followed: Followed[];
  private time = 0;

  /** Takes over a replay of one frame. */
  constructor(readonly replay: Replay) {
    const { parts, contestants, framing, log } = replay;
    const movers = parts.filter((it) => it.contestant !== undefined || !log.objects[it.index].static);
    // Only a part with more than one rotation gets shaded quarters.
    for (const { motion } of movers) motion.r = still([...motion.r.values], 2);

    const present = contestants.filter((it) => it.parts.length > 0);
    const bodies = present.length > 0 ? present.map((it) => it.parts) : [movers];
    this.followed = bodies.filter((it) => it.length > 0).map(followed);
    present.forEach((contestant, index) => (contestant.path = this.followed[index].middle));
    const targets = parts.filter((it) => it.isTarget).map((it) => it.motion.t);
    framing.subjects = [
      ...this.followed.map(({ aim, radius }): Subject => ({ paths: [aim], radius: ROOM * radius })),
      ...framing.subjects.filter((it) => targets.includes(it.paths[0])),
    ];
  }

  /** Takes the poses at a time of the trial. Returns the time at which a view of the replay shows them. */
  pose(frame: Frame, time: number): number {
    const { parts, log } = this.replay;
    for (const { name, index, motion, soft } of parts) {
      const { t, r, s, soft: row } = frame[name] ?? {};
      if (soft && row?.length === soft.width) soft.values.set(row);
      // A trial that has blown up keeps its last sound pose.
      if (!vectorFault(t)) hold(motion.t, t as number[]);
      if (!rotationFault(r)) hold(motion.r, new Quaternion(...(r as number[])).normalize().toArray());
      // The scale of a mesh file is that of the box which Review draws instead.
      if (!vectorFault(s) && log.objects[index].rabbitstew.mesh == null) hold(motion.s, s as number[]);
    }
    const kept = Math.exp((this.time - time) / LAG);
    for (const { parts, middle, aim, radius } of this.followed) {
      const now = middleOf(parts);
      // However fast the robot, it stays in the picture.
      const lag = new Vector3().fromArray(aim.values).sub(now).multiplyScalar(kept).clampLength(0, radius);
      hold(middle, now.toArray());
      hold(aim, now.add(lag).toArray());
    }
    this.time = time;
    // The stage poses its meshes again only for another frame.
    return log.frames++ * log.timeStep;
  }
}

function followed(parts: Part[]): Followed {
  const [middle, aim] = [still(middleOf(parts).toArray()), still(middleOf(parts).toArray())];
  return { parts, middle, aim, radius: radiusAbout([middle], parts, 1) };
}

/** A frame has no centre of mass. This stands in for it. */
function middleOf(parts: Part[]): Vector3 {
  const paths = parts.map((it) => it.motion.t);
  return meanAt(paths, 0);
}

function still(value: number[], keys = 1): Track {
  const frames = Uint32Array.from({ length: keys }, (_, key) => key);
  const track = { frames, values: new Float32Array(keys * value.length), isInFrames: true };
  hold(track, value);
  return track;
}

/** Gives every key the value. */
function hold({ values }: Track, value: number[]): void {
  for (let at = 0; at < values.length; at += value.length) values.set(value, at);
}
