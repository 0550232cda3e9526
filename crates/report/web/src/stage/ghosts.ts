// Which replays are ghosts, and the colour that each has in the picture and in the plots.

import { fromHex, toHex } from "../replay/look";
import { colorOf, type Styled } from "../replay/replay";
import { kindsOf } from "../swarm/livery";
import type { View } from "./view";

/** Eight are needed. The others stand in for those that the solid replay wears. */
// prettier-ignore
const COLORS = [
  "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7766dd", "#999933",
  "#8c5a3c", "#c2185b", "#77828f", "#00bcbc", "#7ed321", "#c13be0",
];
/** Colours that are nearer than this, in red, green and blue from 0 to 1, are taken for each other. */
const ALIKE = 0.15;

type Arrangement = Pick<View, "layout" | "shown" | "focus">;

/** A map and a scene in space cannot share a pane. */
export function hasGhostsIn({ layout, shown }: Arrangement): boolean {
  return layout === "ghosts" && new Set(shown.map(({ replay }) => !replay.log.swarm)).size === 1;
}

/** For each replay on show, its colour if it is a ghost. No two are the same. */
export function ghostColors(arrangement: Arrangement): (string | undefined)[] {
  const { shown, focus } = arrangement;
  if (!hasGhostsIn(arrangement)) return shown.map(() => undefined);
  const worn = colorsWornBy(shown[focus]).map(fromHex);
  const isWorn = (color: string): boolean =>
    worn.some((it) => Math.hypot(...fromHex(color).map((part, at) => part - it[at])) < ALIKE);
  const colors = [...COLORS.filter((it) => !isWorn(it)), ...COLORS.filter(isWorn)];
  return shown.map((_, index) => (index === focus ? undefined : colors.shift()));
}

function colorsWornBy(styled: Styled): string[] {
  const [{ log, contestants, framing }, { looks }] = [styled.replay, styled];
  if (log.swarm) return kindsOf(log.swarm).map((kind) => kind.color);
  return [toHex(looks[framing.lead.index].color), ...contestants.map((it) => colorOf(it, styled))];
}
