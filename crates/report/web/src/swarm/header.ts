// A swarm as a log stores it. `docs/log.schema.json` explains each key.

import * as v from "valibot";

import { expected } from "../log/fault";

/** Positions have 16 bits. */
const LONGEST_SIDE = 65_536;
const MOST_BYTES = 400 * 2 ** 20;

function whole(least: number, most: number): v.GenericSchema<number> {
  return v.custom<number>(
    (it) => typeof it === "number" && Number.isInteger(it) && it >= least && it <= most,
    (issue) => expected(`a whole number from ${least} to ${most}`, issue.input),
  );
}

function list<S extends v.GenericSchema>(
  item: S,
  most: number,
): v.GenericSchema<unknown, v.InferOutput<S>[]> {
  return v.pipe(
    v.array(item, (issue) => expected("a list", issue.input)),
    v.maxLength(most, `has more than the limit of ${most}`),
  );
}

const text = v.string((issue) => expected("text in quotes", issue.input));
const number = v.custom<number>(
  (it) => typeof it === "number" && Number.isFinite(Math.fround(it)),
  (issue) => expected("a number", issue.input),
);

const sensor = v.object({
  name: text,
  // The readings of a kind that is not known here are listed, but not drawn.
  reads: v.fallback(v.union([v.string(), v.object({ inbox: v.object({ words: whole(0, 4096) }) })]), ""),
  labels: list(text, 4096),
  bearings: list(number, 4096),
  range: number,
});

const group = v.object({
  name: text,
  roles: list(text, 16),
  sensors: list(sensor, 256),
  effectors: list(text, 4096),
});

const layer = v.pipe(
  v.object({
    name: text,
    index: whole(0, 65_535),
    holds: v.picklist(["walls", "colours", "amounts", "trails"], (issue) =>
      expected("walls, colours, amounts or trails", issue.input),
    ),
    cell: whole(1, LONGEST_SIDE),
    frames: list(whole(0, 1e6), 1e6),
    peaks: list(number, 1e6),
  }),
  v.check(({ frames, peaks }) => frames.length === peaks.length, "frames and peaks differ in length"),
  v.check(({ frames }) => frames.every((it, at) => at === 0 || it > frames[at - 1]), "frames must rise"),
);

export const header = v.object({
  size: v.tuple([whole(1, LONGEST_SIDE), whole(1, LONGEST_SIDE)]),
  torus: v.boolean((issue) => expected("true or false", issue.input)),
  stepsPerMetre: whole(1, LONGEST_SIDE),
  groups: list(group, 256),
  layers: list(layer, 256),
  bytes: whole(0, MOST_BYTES),
  data: text,
});

export type Header = v.InferOutput<typeof header>;
export type Group = v.InferOutput<typeof group>;
export type Sensor = v.InferOutput<typeof sensor>;
export type LayerHeader = v.InferOutput<typeof layer>;

/** How many readings and commands a rover of a group has. */
export function widthOf({ sensors, effectors }: Group): number {
  return sensors.reduce((sum, { labels }) => sum + labels.length, effectors.length);
}

/** How many messages a sensor holds. */
export function capacityOf({ reads, labels }: Sensor): number {
  return typeof reads === "string" ? 0 : Math.floor(labels.length / (3 + reads.inbox.words));
}
