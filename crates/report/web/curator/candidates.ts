// The champions of a results folder that are fit to be shown.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { parse } from "csv-parse/sync";

export interface Candidate {
  path: string;
  /** Greater is better. */
  merit: number;
}

/** A row of `outcomes.csv`. */
interface Outcome {
  population: string;
  replicate: string;
  outcome: string;
  flags: string;
  /** Only contests have it. */
  alone_distance?: string;
}

/** The champions of a population that the audit has not flagged, and the number of runs that they come from. */
export function candidatesIn(folder: string, population: string): { candidates: Candidate[]; runs: number } {
  const table = parse<Outcome>(readFileSync(join(folder, "outcomes.csv")), { columns: true });
  const rows = table.filter((row) => row.population === population);
  if (rows.length === 0) throw new Error(`it has no population "${population}"; see curator/subjects.ts`);
  const candidates = rows
    .filter((row) => row.flags === "")
    .map((row) => {
      const path = join(folder, "champions", `${population}-r${row.replicate}.json`);
      return { path, merit: meritOf(row, path) };
    });
  return { candidates: candidates.filter((it) => Number.isFinite(it.merit)), runs: rows.length };
}

/**
 * A champion must do well both on fresh starts and in its own trials, which are the ones that are shown. Contestants of
 * different runs have met different opponents, so they are compared by how near they get alone.
 */
function meritOf({ outcome, alone_distance }: Outcome, path: string): number {
  if (alone_distance !== undefined) return -parseFloat(alone_distance);
  const { score } = JSON.parse(readFileSync(path, "utf8")) as { score: number };
  return Math.min(parseFloat(outcome), score);
}
