// The names and units of measures, for people. A log has only the names that formulas use.

export interface Wording {
  label: string;
  /** Empty for a count, a share or a score. */
  unit: string;
}

type Table = ReadonlyMap<string, Wording>;

function table(rows: Record<string, [label: string, unit?: string]>): Table {
  return new Map(Object.entries(rows).map(([name, [label, unit = ""]]) => [name, { label, unit }]));
}

export const BODY_MEASURES = table({
  airborne: ["Time in the air", "s"],
  approach: ["Speed of approach", "m/s"],
  arrival: ["Time to arrive", "s"],
  bumps: ["Bumps"],
  clearance: ["Greatest clearance", "m"],
  contact: ["Share of parts in contact"],
  delay: ["Delay", "s"],
  distance: ["Distance", "m"],
  effort: ["Mean effort, out of 1"],
  energy: ["Work of the motors", "J"],
  forward: ["Distance forward", "m"],
  height: ["Final height", "m"],
  jerk: ["Mean jerk", "m/s³"],
  late_speed: ["Speed in the second half", "m/s"],
  mean_clearance: ["Mean clearance", "m"],
  miss: ["Final miss", "m"],
  motion: ["Final speed of the fastest part", "m/s"],
  nearest: ["Nearest approach", "m"],
  origins_forward: ["Distance forward of the parts' origins", "m"],
  origins_height: ["Final height of the parts' origins", "m"],
  parts: ["Parts"],
  peak: ["Greatest height", "m"],
  penetration: ["Deepest overlap", "m"],
  pose_error: ["Error of the final pose", "rad"],
  share: ["Points, out of 2"],
  style: ["Style points lost"],
  tilt: ["Mean tilt", "rad"],
  upright: ["Time upright", "s"],
  worst_miss: ["Worst miss", "m"],
});

export const SWARM_MEASURES = table({
  alignment: ["Alignment of neighbours"],
  alive: ["Rovers alive"],
  ancestors: ["Mean line of descent", "generations"],
  births: ["Births"],
  bumps: ["Share of moves blocked"],
  carried: ["Being carried", "units"],
  catches: ["Prey caught"],
  deaths: ["Deaths"],
  delivered: ["Food delivered", "units"],
  eaten: ["Food eaten", "units"],
  found: ["Goals found"],
  grown: ["Food grown", "units"],
  left: ["Left on the map", "units"],
  neighbours: ["Mean number of neighbours"],
  order: ["Alignment of all"],
  search: ["Time searching", "s"],
  sets: ["Sets turned into charge"],
  spent: ["Energy spent", "batteries"],
  stock: ["Stock at the base", "units"],
  stored: ["Energy stored", "batteries"],
  survival: ["Share of the trial survived"],
  travel: ["Mean path", "m"],
  waiting: ["Time waiting", "s"],
});

/** The measure of a world that is not built in keeps its own name, with spaces between the words. */
export function wordingOf(name: string, isOfSwarm: boolean): Wording {
  const known = (isOfSwarm ? SWARM_MEASURES : BODY_MEASURES).get(name);
  return known ?? { label: name.replaceAll("_", " ").replace(/^[a-z]/, (it) => it.toUpperCase()), unit: "" };
}
