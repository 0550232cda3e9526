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
  branching: ["Branching, out of 1"],
  bumps: ["Bumps"],
  clearance: ["Greatest clearance", "m"],
  collapsed: ["Collapsed"],
  contact: ["Contact, out of 1"],
  coverage: ["Share of its box filled"],
  delay: ["Delay", "s"],
  distance: ["Distance", "m"],
  duration: ["Duration", "s"],
  effort: ["Mean effort, out of 1"],
  energy: ["Work of the motors", "J"],
  finished: ["Finished"],
  forward: ["Distance forward", "m"],
  height: ["Final height", "m"],
  jerk: ["Mean jerk", "m/s³"],
  joints: ["Joints or actuators"],
  late_speed: ["Speed in the second half", "m/s"],
  limbs: ["Limbs, out of 1"],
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
  proportion: ["Shorter side over longer"],
  reward: ["Total reward"],
  rise: ["Rise", "m"],
  share: ["Points, out of 2"],
  sinking: ["Deepest free sinking", "m"],
  style: ["Style points lost"],
  symmetry: ["Symmetry, out of 1"],
  tilt: ["Mean tilt", "rad"],
  upright: ["Time upright", "s"],
  voxels: ["Voxels"],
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
