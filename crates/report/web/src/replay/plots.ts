// What there is to plot.

import { Vector3 } from "three";

import { type Look, paletteColor, toHex } from "./look";
import { type Part, spread, vectorAt } from "./pose";
import type { Contestant, Replay } from "./replay";

export interface Curve {
  label: string;
  color: string;
  /** Which of the replays on show it is from. */
  replay: number;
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

/** A replay with the looks that the user has given it. */
export interface Dressed {
  replay: Replay;
  looks: readonly Look[];
}

/** A longer motion is thinned to this many values before it is plotted. */
const MOST_VALUES = 20_000;

export function colorOf({ parts }: Contestant, looks: readonly Look[]): string {
  return parts.length > 0 ? toHex(looks[parts[0].index].color) : "#888888";
}

/**
 * Signals of whole contestants share their plots, across replays too. Those of parts get a plot for each
 * contestant of the replay in focus. The selected object is plotted from its motion, as is the lead of a log
 * that has no signals.
 */
export function plotsOf(shown: readonly Dressed[], focus: number, selected: string | undefined): Plot[] {
  const plots = new Map<string, Plot>();
  const curvesOf = (title: string, unit: string): Curve[] => {
    const plot = plots.get(`${title}\n${unit}`) ?? { title, unit, curves: [] };
    plots.set(`${title}\n${unit}`, plot);
    return plot.curves;
  };
  const numbered = (label: string, replay: number): string =>
    shown.length > 1 ? `${replay + 1}: ${label}` : label;

  shown.forEach(({ replay: { contestants, log, parts, framing }, looks }, replay) => {
    for (const contestant of contestants) {
      for (const { name, unit, values } of contestant.signals.filter((it) => it.part == null)) {
        const [label, color] = [numbered(contestant.name, replay), colorOf(contestant, looks)];
        curvesOf(name, unit ?? "").push({ label, color, replay, interval: log.timeStep, values });
      }
    }
    const hasSignals = contestants.some((it) => it.signals.length > 0);
    const part = parts.find((it) => it.name === selected) ?? (hasSignals ? undefined : framing.lead);
    if (!part) return;
    const { interval, heights, speeds } = measure(part, log.frames, log.timeStep);
    const curve = {
      label: numbered(part.label, replay),
      color: paletteColor(replay + (hasSignals ? 2 : 1)),
      replay,
      interval,
    };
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
      curves.push({ label, color: paletteColor(curves.length), replay: 0, interval: log.timeStep, values });
    }
  }
  return [...plots.values()].filter((plot) => plot.curves.some((curve) => curve.values.length > 0));
}

/** A part's name without its contestant's, where the colour or the title has that. */
function shortened(label: string, contestant: Contestant | undefined): string {
  if (!contestant || !label.startsWith(`${contestant.name}-`)) return label;
  return label.slice(contestant.name.length + 1).replace(/^\d/, "part $&");
}

function measure(
  { motion }: Part,
  frames: number,
  timeStep: number,
): { interval: number; heights: number[]; speeds: number[] } {
  const points = spread(0, frames - 1, Math.min(frames, MOST_VALUES)).map((it) =>
    vectorAt(motion.t, it, new Vector3()),
  );
  const interval = frames > 1 ? (timeStep * (frames - 1)) / (points.length - 1) : timeStep;
  const speeds = points.map((_, index) => {
    const [before, after] = [Math.max(index - 1, 0), Math.min(index + 1, points.length - 1)];
    return points[after].distanceTo(points[before]) / (Math.max(after - before, 1) * interval);
  });
  return { interval, heights: points.map((point) => point.y), speeds };
}

/** A row for each part that ever bears on the ground. */
export function footfallsOf({ replay: { parts, log, contestants }, looks }: Dressed): Footfall[] {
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
