// What there is to plot.

import { Vector3 } from "three";

import { paletteColor, toHex } from "./look";
import { wordingOf } from "./measures";
import { type Part, vectorAt } from "./pose";
import { colorOf, type Contestant, type Styled } from "./replay";
import { speedsOf } from "./speed";

export interface Curve {
  label: string;
  color: string;
  /** Seconds between values. */
  interval: number;
  values: readonly number[];
}

export interface Plot {
  title: string;
  unit: string;
  curves: Curve[];
}

/** When one part was on the ground. */
export interface Footfall {
  part: Part;
  label: string;
  color: string;
  /** From and to, in seconds. */
  stances: [number, number][];
}

/** A longer motion is thinned to this many values before it is plotted. */
const MOST_VALUES = 20_000;

/**
 * Signals of whole contestants share their plots, across replays too. Those of parts get a plot for each
 * contestant of the replay in focus. The selected object is plotted from its motion, as is the lead of a log
 * that has no signals. A replay that has a colour among the `ghosts` is plotted in it.
 */
export function plotsOf(
  shown: readonly Styled[],
  focus: number,
  selected: string | undefined,
  ghosts: readonly (string | undefined)[],
): Plot[] {
  const plots = new Map<string, Plot>();
  const curvesOf = (title: string, unit: string): Curve[] => {
    const plot = plots.get(`${title}\n${unit}`) ?? { title, unit, curves: [] };
    plots.set(`${title}\n${unit}`, plot);
    return plot.curves;
  };
  const numbered = (label: string, replay: number): string =>
    shown.length > 1 ? `${replay + 1}: ${label}` : label;

  shown.forEach((styled, replay) => {
    const { contestants, log, parts, framing } = styled.replay;
    for (const contestant of contestants) {
      for (const { name, unit, values } of contestant.signals.filter((it) => it.part == null)) {
        const label = numbered(contestant.name, replay);
        const color = ghosts[replay] ?? colorOf(contestant, styled);
        // A swarm's signals are its measures.
        const wording = log.swarm ? wordingOf(name, true) : { label: name, unit: unit ?? "" };
        curvesOf(wording.label, wording.unit).push({ label, color, interval: log.timeStep, values });
      }
    }
    const hasSignals = contestants.some((it) => it.signals.length > 0);
    const part = parts.find((it) => it.name === selected) ?? (hasSignals ? undefined : framing.lead);
    if (!part || log.swarm) return;
    const { interval, heights, speeds } = measure(part, log.frames, log.timeStep);
    // Among contestants or ghosts, any colour could be taken for one of theirs.
    const own = hasSignals || ghosts.some(Boolean) ? "currentColor" : paletteColor(replay + 1);
    const curve = { label: numbered(part.label, replay), color: ghosts[replay] ?? own, interval };
    // Review's logs have no unit of length.
    curvesOf("speed", hasSignals ? "m/s" : "").push({ ...curve, values: speeds });
    curvesOf("height", hasSignals ? "m" : "").push({ ...curve, values: heights });
  });

  const { contestants, log } = shown[focus].replay;
  for (const contestant of contestants) {
    for (const { name, part, unit, values } of contestant.signals) {
      if (part == null) continue;
      const curves = curvesOf(`${name}, ${numbered(contestant.name, focus)}`, unit ?? "");
      const label = shortened(part, contestant);
      curves.push({ label, color: paletteColor(curves.length), interval: log.timeStep, values });
    }
  }
  const filled = [...plots.values()].map((it) => ({
    ...it,
    curves: it.curves.filter(({ values }) => values.length > 0),
  }));
  return filled.filter((plot) => plot.curves.length > 0);
}

/** A part's name without its contestant's, where the colour or the title has that. */
function shortened(label: string, contestant: Contestant | undefined): string {
  if (!contestant || !label.startsWith(`${contestant.name}-`)) return label;
  return label.slice(contestant.name.length + 1).replace(/^\d/, "part $&");
}

/** Where one value stands for many frames, it has the greatest speed among them, so that no spike is lost. */
function measure(
  part: Part,
  frames: number,
  timeStep: number,
): { interval: number; heights: number[]; speeds: number[] } {
  const [stride, speeds, point] = [
    Math.ceil(frames / MOST_VALUES),
    speedsOf(part, frames, timeStep),
    new Vector3(),
  ];
  const starts = Array.from({ length: Math.ceil(frames / stride) }, (_, index) => index * stride);
  return {
    interval: stride * timeStep,
    heights: starts.map((frame) => vectorAt(part.motion.t, frame, point).y),
    speeds: starts.map((frame) => Math.max(...speeds.subarray(frame, frame + stride))),
  };
}

/** A row for each part that ever bears on the ground. */
export function footfallsOf({ replay: { parts, log, contestants }, looks }: Styled): Footfall[] {
  const rows = parts.map((part): Footfall => {
    const runs: [number, number][] = [];
    for (const frame of part.contacts.filter((it) => it.with === "ground").flatMap((it) => it.frames)) {
      const last = runs.at(-1);
      if (last?.[1] === frame - 1) last[1] = frame;
      else runs.push([frame - 1, frame]);
    }
    const stances = runs.map(([from, to]): [number, number] => [from * log.timeStep, to * log.timeStep]);
    const label = shortened(part.label, contestants[part.contestant ?? -1]);
    return { part, label, color: toHex(looks[part.index].color), stances };
  });
  return rows.filter((row) => row.stances.length > 0);
}
