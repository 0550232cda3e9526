// A log as it is stored, but for its frames. `docs/log.schema.json` explains each key.

import * as v from "valibot";

import { packed } from "../soft/header";
import { expected } from "./fault";

/** The version of the `rabbitstew` keys. */
export const FORMAT = 1;
export const PRIMITIVES = ["cube", "sphere", "cylinder"];

export function isAddress(mesh: string): boolean {
  return /^data:|^[^?#]*\.(stl|dae|gltf|glb)([?#]|$)/i.test(mesh);
}

function isNumber(value: unknown): value is number {
  return typeof value === "number" && Number.isFinite(Math.fround(value));
}

function isFraction(value: unknown): boolean {
  return isNumber(value) && value >= 0 && value <= 1;
}

function areNumbers(value: unknown, count: number): value is number[] {
  return Array.isArray(value) && value.length === count && value.every(isNumber);
}

/** What is wrong with a translation or scale, if anything. */
export function vectorFault(value: unknown): string | undefined {
  return areNumbers(value, 3) ? undefined : expected("3 numbers", value);
}

export function rotationFault(value: unknown): string | undefined {
  if (!areNumbers(value, 4)) return expected("4 numbers (x, y, z, w)", value);
  const isZero = value.every((part) => Math.abs(part) < 1e-6);
  return isZero ? "a quaternion of zeros is no rotation; for none, write [0,0,0,1]" : undefined;
}

function checked<T>(fault: (value: unknown) => string | undefined): v.GenericSchema<T> {
  return v.custom<T>(
    (value) => fault(value) === undefined,
    (issue) => fault(issue.input) ?? "",
  );
}

function such<T>(what: string, holds: (value: unknown) => boolean): v.GenericSchema<T> {
  return checked<T>((value) => (holds(value) ? undefined : expected(what, value)));
}

const vector = checked<number[]>(vectorFault);
const number = such<number>("a number", isNumber);
const count = such<number>("a whole number", (it) => isNumber(it) && Number.isInteger(it) && it >= 0);
const text = such<string>("text in quotes", (it) => typeof it === "string");
const flag = such<boolean>("true or false", (it) => typeof it === "boolean");
const fraction = such<number>("a number from 0 to 1", isFraction);
const color = such<number[]>(
  "3 or 4 numbers from 0 to 1",
  (it) => Array.isArray(it) && [3, 4].includes(it.length) && it.every(isFraction),
);

const signal = v.object({
  name: text,
  part: v.nullish(text),
  unit: v.nullish(text),
  values: v.array(number),
});

const contestant = v.object({
  name: text,
  score: v.nullish(v.number()),
  measures: v.optional(v.record(v.string(), v.unknown()), {}),
  centre: v.optional(v.array(vector), []),
  signals: v.optional(v.array(signal), []),
});

const scene = v.object({
  background: v.nullish(color),
  ground: v.nullish(v.picklist(["squares", "plain", "none"])),
  groundColor: v.nullish(color),
  water: v.nullish(flag),
  lightBearing: v.nullish(number),
  lightHeight: v.nullish(number),
  brightness: v.nullish(number),
  shadows: v.nullish(flag),
});

export const notes = v.object({
  format: v.nullish(count),
  engine: v.nullish(count),
  seed: v.nullish(count),
  swapped: v.nullish(flag),
  replicate: v.nullish(count),
  generation: v.nullish(count),
  contestants: v.optional(v.array(contestant), []),
  scene: v.nullish(scene),
  meshes: v.optional(v.record(v.string(), text), {}),
});

const contacts = v.pipe(
  v.object({
    with: v.picklist(["ground", "body"]),
    frames: v.array(count),
    points: v.array(vector),
    forces: v.array(vector),
  }),
  v.check(
    ({ frames, points, forces }) => points.length === frames.length && forces.length === frames.length,
    "frames, points and forces differ in length",
  ),
);

const objectNotes = v.object({
  label: v.nullish(text),
  contestant: v.nullish(count),
  target: v.optional(flag),
  piece: v.optional(flag),
  hidden: v.optional(flag),
  capsule: v.nullish(v.object({ radius: number, length: number })),
  mesh: v.nullish(text),
  soft: v.nullish(packed),
  contacts: v.optional(v.array(contacts), []),
});

export const declared = v.object({
  name: text,
  mesh: text,
  scale: v.nullish(vector, [1, 1, 1]),
  translation: v.nullish(vector, [0, 0, 0]),
  rotation: v.nullish(checked<number[]>(rotationFault), [0, 0, 0, 1]),
  material: v.nullish(
    v.object({
      color: v.nullish(color, [0.9, 0.9, 0.9]),
      metallic: v.nullish(fraction, 0.5),
      roughness: v.nullish(fraction, 0.5),
    }),
    {},
  ),
  static: v.nullish(flag, false),
  rabbitstew: v.nullish(objectNotes, {}),
});

export const head = v.object({
  name: v.nullish(text),
  timeStep: such<number>("seconds, from 1e-9 to 1e9", (it) => isNumber(it) && it >= 1e-9 && it <= 1e9),
  rabbitstew: v.nullish(notes, {}),
});

export type Declared = v.InferOutput<typeof declared>;
export type Notes = v.InferOutput<typeof notes>;
export type Contacts = v.InferOutput<typeof contacts>;
export type Signal = v.InferOutput<typeof signal>;
export type Scene = v.InferOutput<typeof scene>;
