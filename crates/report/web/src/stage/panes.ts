// Divides a picture among the replays, and aims a camera at each.

import { MathUtils, PerspectiveCamera, type Vector3 } from "three";

import { aimAt, type Sheet, sheetOf } from "../map/sheet";
import type { Shot } from "../replay/framing";
import { paletteColor } from "../replay/look";
import { frameAt, type Styled } from "../replay/replay";
import { enclosing, FIELD_OF_VIEW, fittingDistance, place, shotOf } from "./camera";
import { squareSide } from "./surroundings";
import type { Follow, View } from "./view";

/** A replay as it is drawn. */
export interface Placed extends Styled {
  /** Its place among those on show. */
  index: number;
  frame: number;
  /** Its colour, if it is a ghost. */
  ghost?: string;
}

/** A rectangle of the picture, measured from the top left. */
export interface Pane {
  left: number;
  top: number;
  width: number;
  height: number;
  replays: Placed[];
  camera: PerspectiveCamera;
  /** What the camera looks at. */
  target: Vector3;
  /** Of the ground's squares. */
  side: number;
  /** If it is of swarms, they are drawn flat on this, and the camera is not used. */
  sheet?: Sheet;
}

/** A map and a scene in space cannot share a pane. */
export function hasGhostsIn({ layout, shown }: View): boolean {
  return layout === "ghosts" && new Set(shown.map(({ replay }) => !replay.log.swarm)).size === 1;
}

export function panesOf(view: View, width: number, height: number): Pane[] {
  const hasGhosts = hasGhostsIn(view);
  const replays = view.shown.map((styled, index): Placed => {
    // The first two colours are the contestants'.
    const ghost =
      hasGhosts && index !== view.focus ? paletteColor(index + (index < view.focus ? 2 : 1)) : undefined;
    return { ...styled, index, frame: frameAt(styled.replay, view.time), ghost };
  });
  const groups = hasGhosts ? [replays] : replays.map((placed) => [placed]);
  const drawn = [...groups.keys()].filter((index) => (view.only ?? index) === index);
  const columns = columnsFor(drawn.length, width / height);
  const rows = Math.ceil(drawn.length / columns);
  const aspect = width / columns / (height / rows);

  const aims = groups.map((group) => {
    const [to, from] = [view.follow, view.glide?.from ?? view.follow].map((it) =>
      shotOfAll(group, it, view.time),
    );
    const share = view.glide?.share ?? 1;
    const unit = MathUtils.lerp(fittingDistance(from, aspect), fittingDistance(to, aspect), share);
    return { centre: from.centre.clone().lerp(to.centre, share), unit };
  });
  // One scale for all, or sizes and speeds could not be compared.
  const maps = groups.map((group) => {
    const { replay, frame } = group.find((placed) => !placed.ghost) ?? group[0];
    const { swarm } = replay.log;
    return swarm && { swarm, ...aimAt(swarm, frame, view, width / columns, height / rows) };
  });
  const scale = Math.min(...maps.map((map) => map?.scale ?? Infinity));
  const unit = Math.max(...aims.map((aim, index) => (maps[index] ? 0 : aim.unit))) || 1;
  const side = squareSide(
    Math.max(...replays.map(({ replay }) => (replay.log.swarm ? 0 : replay.framing.scale))) || 1,
  );

  return drawn.map((index, cell) => {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    const [left, right] = [column, column + 1].map((it) => Math.round((it * width) / columns));
    const [top, bottom] = [row, row + 1].map((it) => Math.round((it * height) / rows));
    const camera = new PerspectiveCamera(FIELD_OF_VIEW, aspect);
    const target = place(camera, aims[index].centre, unit, view.orbit);
    const map = maps[index];
    return {
      left,
      top,
      width: right - left,
      height: bottom - top,
      replays: groups[index],
      camera,
      target,
      side,
      sheet: map && sheetOf(map.swarm, { at: map.at, scale }, view, right - left, bottom - top),
    };
  });
}

/** A named subject is followed in the solid replay. Otherwise the ghosts are kept in view too. */
function shotOfAll(replays: Placed[], follow: Follow, time: number): Shot {
  const followed = follow.includes(":") ? replays.filter((placed) => !placed.ghost) : replays;
  return enclosing(followed.map(({ replay }) => shotOf(replay, follow, time)));
}

/** The grid with the fewest gaps, whose panes are nearest to a pleasant shape. */
function columnsFor(count: number, aspect: number): number {
  const cost = (columns: number): number => {
    const rows = Math.ceil(count / columns);
    return Math.abs(Math.log((aspect * rows) / columns / 1.4)) + 0.3 * (rows * columns - count);
  };
  return Array.from({ length: count }, (_, index) => index + 1).reduce((a, b) => (cost(b) < cost(a) ? b : a));
}
