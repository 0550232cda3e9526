// A soft body as a log stores it. `docs/log.schema.json` explains each key.

import * as v from "valibot";

import { expected } from "../log/fault";

const whole = v.custom<number>(
  (it) => typeof it === "number" && Number.isInteger(it) && it >= 0 && it < 2 ** 32,
  (issue) => expected("a whole number", issue.input),
);

export const packed = v.object({
  depth: v.custom<number>(
    (it) => typeof it === "number" && it >= 0 && it <= 1e6,
    "expected metres, from 0 to 1e6",
  ),
  materials: v.array(whole, (issue) => expected("a list", issue.input)),
  corners: v.array(v.pipe(v.array(whole), v.length(4, "expected 4 points")), (issue) =>
    expected("a list", issue.input),
  ),
  points: whole,
  frames: whole,
  data: v.string((issue) => expected("text in quotes", issue.input)),
});

export type Packed = v.InferOutput<typeof packed>;
