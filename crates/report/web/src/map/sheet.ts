// Which part of a swarm's map a pane shows. Like the camera in space, it depends on the time alone.

import { MathUtils } from "three";

import { type Follow, LARGEST_SCALE, type View } from "../stage/view";
import { idOf, shortest, whereabouts } from "../swarm/rovers";
import type { Swarm } from "../swarm/unpack";

/** Around a whole map, in the pixels of a page. */
const MARGIN = 6;
/** The least and the most that is shown on each side of a rover that is followed, in metres. */
const REACH = [12, 60];

/** A map as it lies in a pane. */
export interface Sheet {
  swarm: Swarm;
  /** The place in the middle of the pane, in metres. */
  centre: number[];
  /** The place in the middle of what is drawn. A torus is cut open opposite a rover that is followed. */
  middle: number[];
  /** Pixels to a metre. */
  scale: number;
  /** The scale before the user's zoom. */
  fit: number;
  /** In the same pixels. */
  width: number;
  height: number;
}

interface Aim {
  at: number[];
  scale: number;
}

/** The scale is the one that just fits the subject in, before the user's zoom. */
export function aimAt(swarm: Swarm, frame: number, view: View, width: number, height: number): Aim {
  const aim = (follow: Follow): Aim => {
    const { size, groups } = swarm;
    const id = idOf(follow);
    const rover = id === undefined ? undefined : whereabouts(swarm, frame, id);
    const fit = Math.min(...[width, height].map((side, axis) => Math.max(side - 2 * MARGIN, 1) / size[axis]));
    if (!rover) return { at: size.map((side) => side / 2), scale: fit };
    const seeing = groups[rover.group].sensors.filter(
      ({ reads }) => reads !== "position" && reads !== "home",
    );
    const reach = MathUtils.clamp(1.2 * Math.max(...seeing.map((it) => it.range)), REACH[0], REACH[1]);
    return { at: [rover.x, rover.y], scale: Math.max(fit, Math.min(width, height) / (2 * reach)) };
  };
  if (!view.glide) return aim(view.follow);
  const [from, to, { share }] = [aim(view.glide.from), aim(view.follow), view.glide];
  return {
    at: from.at.map((it, axis) => MathUtils.lerp(it, to.at[axis], share)),
    scale: 1 / MathUtils.lerp(1 / from.scale, 1 / to.scale, share),
  };
}

export function sheetOf(swarm: Swarm, aim: Aim, { chart }: View, width: number, height: number): Sheet {
  return {
    swarm,
    centre: aim.at.map((it, axis) => it + chart.pan[axis]),
    middle: swarm.torus ? aim.at : swarm.size.map((side) => side / 2),
    scale: Math.min(aim.scale * chart.zoom, Math.max(aim.scale, LARGEST_SCALE)),
    fit: aim.scale,
    width,
    height,
  };
}

/** How far from the pane's left a place with this X is drawn. */
export function acrossOf({ swarm, centre, middle, scale, width }: Sheet, x: number): number {
  return (
    width / 2 + (middle[0] + shortest(x - middle[0], swarm.torus ? swarm.size[0] : 0) - centre[0]) * scale
  );
}

/** How far from its top. */
export function downOf({ swarm, centre, middle, scale, height }: Sheet, y: number): number {
  return (
    height / 2 - (middle[1] + shortest(y - middle[1], swarm.torus ? swarm.size[1] : 0) - centre[1]) * scale
  );
}

/** The X or Y that is drawn so far from the pane's left or top, or NaN if that is off the map. */
export function metresAt(
  { swarm, centre, middle, scale, width, height }: Sheet,
  axis: number,
  pixels: number,
): number {
  const metres = centre[axis] + (axis === 0 ? pixels - width / 2 : height / 2 - pixels) / scale;
  const side = swarm.size[axis];
  return Math.abs(metres - middle[axis]) < side / 2 ? MathUtils.euclideanModulo(metres, side) : NaN;
}
