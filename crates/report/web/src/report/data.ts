// A report, as the `report` crate sends it. `page.rs`, `figures/mod.rs` and `gallery.rs` explain the keys.

export interface Report {
  title: string;
  finding: string[];
  conditions: string[];
  arms: number;
  sections: { title: string; figures: Figure[]; tables: Table[] }[];
  exhibits: Exhibit[];
  methods: string;
  command: string;
  study: string;
}

export interface Figure {
  kind: "curves" | "strips" | "sweep" | "cloud" | "map" | "matrix" | "front" | "archive" | "sheet" | "family";
  title: string;
  caption: string;
  x: string;
  y: string;
  rule?: number;
  series: Series[];
  rows: [number, number | null, number | string | null, number, (number | null)?, (number | null)?][];
  /** One for each row. */
  replays?: (string | null)[];
  /** One for each row, as a data URL. */
  pictures?: (string | null)[];
  /** Of an archive, for x and y. */
  grid?: [Axis, Axis];
}

export interface Series {
  label: string;
  color: string;
  dashes: string;
  condition?: number;
}

export interface Axis {
  range: [number, number];
  cells: number;
}

/** One of a figure's rows. */
export interface Point {
  series: Series;
  /** None for a median. */
  replicate: number | null;
  x: number | string | null;
  y: number;
  /** Of a cell, its value. In a family tree, the robot's id, and `high` is its ancestor's. */
  low: number | null;
  high: number | null;
  replay: string | null;
  picture: string | null;
  /** Whether the page can play that. */
  isPlayable?: boolean;
}

export interface Table {
  title: string;
  caption: string;
  columns: string[];
  rows: string[][];
}

export interface Diagram {
  nodes: string[];
  links: { from: number; to: number; label?: string; weight: number }[];
}

export interface Score {
  score: number;
  loss: number;
  error: number;
}

export interface Test {
  name: string;
  alone: Score;
  opposed: Score | null;
}

export interface Audit {
  trials: number;
  tests: Test[];
  cuts: Test[];
  /** A rover has none of these three. */
  penetration?: number;
  joined_overlap?: number;
  top_speed?: number;
  energy?: number;
  flags: { kind: string; words: string }[];
  remarks: string[];
}

export interface Exhibit {
  label: string;
  condition: number;
  population: string;
  is_contest: boolean;
  replicate: number;
  file: string;
  outcome: number | null;
  summary: {
    generation: number;
    body: Diagram;
    brain: Diagram;
    inputs: number;
    outputs: number;
    /** If its brain is of trees: each one's effector, and the tree. */
    programs?: [string, string][];
  } | null;
  audit: Audit | null;
  replay: string | null;
  history: Step[];
}

export interface Step {
  generation: number;
  replay: string;
}

/** Those of one condition, or of all. */
export function pointsOf({ rows, series, replays, pictures }: Figure, condition?: number): Point[] {
  const isShown = series.map((it) => condition === undefined || (it.condition ?? condition) === condition);
  return rows
    .map(([index, replicate, x, y, low = null, high = null], row) => ({
      series: series[index],
      replicate,
      x,
      y,
      low,
      high,
      replay: replays?.at(row) ?? null,
      picture: pictures?.at(row) ?? null,
    }))
    .filter((_, row) => isShown[rows[row][0]]);
}

/** Both edges of a cell, from its low edge as a row has it, which is rounded. */
export function cellOf({ range: [low, high], cells }: Axis, corner: number): number[] {
  const cell = Math.round((cells * (corner - low)) / (high - low));
  return [cell, cell + 1].map((edge) => low + (edge * (high - low)) / cells);
}
