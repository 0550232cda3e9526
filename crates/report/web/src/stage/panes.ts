// Divides a picture among the replays, and aims a camera at each.

import { MathUtils, PerspectiveCamera, type Vector3 } from "three";

import { layLegend, type Legend } from "../map/legend";
import { aimAt, type Sheet, sheetOf } from "../map/sheet";
import type { Shot } from "../replay/framing";
import { frameAt, type Styled } from "../replay/replay";
import { enclosing, FIELD_OF_VIEW, fittingDistance, place, shotOf } from "./camera";
import { ghostColors, hasGhostsIn } from "./ghosts";
import { squareSide } from "./surroundings";
import { type Follow, sceneOf, type Scenery, sceneryOf, type View } from "./view";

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
  /** That of its solid replay. */
  scenery: Scenery;
  camera: PerspectiveCamera;
  /** What the camera looks at. */
  target: Vector3;
  /** Of the ground's squares. */
  side: number;
  /** If it is of swarms, they are drawn flat on this, and the camera is not used. */
  sheet?: Sheet;
  /** It takes the part of the pane that the sheet leaves. */
  legend?: Legend;
}

export function panesOf(view: View, width: number, height: number): Pane[] {
  const [hasGhosts, ghosts] = [hasGhostsIn(view), ghostColors(view)];
  const replays = view.shown.map((styled, index): Placed => ({
    ...styled,
    index,
    frame: frameAt(styled.replay, view.time),
    ghost: ghosts[index],
  }));
  const groups = hasGhosts ? [replays] : replays.map((placed) => [placed]);
  const drawn = [...groups.keys()].filter((index) => (view.only ?? index) === index);
  const columns = columnsFor(drawn.length, width / height);
  const rows = Math.ceil(drawn.length / columns);
  const aspect = width / columns / (height / rows);
  // No pane is smaller, whichever way its edges are rounded.
  const cell: [number, number] = [Math.floor(width / columns), Math.floor(height / rows)];

  const fit = (shot: Shot): number => fittingDistance(shot, aspect, view.orbit);
  const aims = groups.map((group) => {
    const [to, from] = [view.follow, view.glide?.from ?? view.follow].map((it) =>
      shotOfAll(group, it, view.time),
    );
    const share = view.glide?.share ?? 1;
    const unit = MathUtils.lerp(fit(from), fit(to), share);
    return { centre: from.centre.clone().lerp(to.centre, share), unit };
  });
  // One scale for all, or sizes and speeds could not be compared.
  const maps = groups.map((group) => {
    const { replay, frame } = solidAmong(group);
    const { swarm } = replay.log;
    if (!swarm) return undefined;
    const legend = view.overlays.labels ? layLegend(swarm, view.chart.hidden, ...cell) : undefined;
    const room = legend?.room ?? cell;
    return { swarm, legend, room, ...aimAt(swarm, frame, view, ...room) };
  });
  const scale = Math.min(...maps.map((map) => map?.scale ?? Infinity));
  const unit = Math.max(...aims.map((aim, index) => (maps[index] ? 0 : aim.unit))) || 1;
  const side = squareSide(
    Math.max(...replays.map(({ replay }) => (replay.log.swarm ? 0 : replay.framing.scale))) || 1,
  );

  return drawn.map((index, slot) => {
    const [column, row] = [slot % columns, Math.floor(slot / columns)];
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
      scenery: sceneryOf(sceneOf(solidAmong(groups[index]).replay, view.sceneChanges), view.theme),
      camera,
      target,
      side,
      sheet: map && sheetOf(map.swarm, { at: map.at, scale }, view, ...map.room),
      legend: map?.legend,
    };
  });
}

function solidAmong(replays: Placed[]): Placed {
  return replays.find((placed) => !placed.ghost) ?? replays[0];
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
