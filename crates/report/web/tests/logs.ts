// Logs to test with, and what the format says of them, worked out here without the product's code.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";
import { Ajv } from "ajv";

import { ROOT } from "./desk";

type Entry = { t?: number[]; r?: number[]; s?: number[] };
type Declared = {
  name: string;
  mesh: string;
  static?: boolean;
  translation?: number[];
  rotation?: number[];
  scale?: number[];
};
export type Log = { name?: string; timeStep: number; objects: Declared[]; frames: Record<string, Entry>[] };

export const RED = { color: [1, 0, 0], metallic: 0, roughness: 1 };
export const BLUE = { ...RED, color: [0, 0, 1] };
export const GREEN = { ...RED, color: [0, 0.8, 0] };

/** For 2 s, a red ball goes along X at `speed`, past a blue post. */
export function rolling(speed = 2, material = RED) {
  return {
    name: `Rolling at ${speed}`,
    timeStep: 0.25,
    objects: [
      { name: "ball", mesh: "sphere", scale: [0.4, 0.4, 0.4], material },
      {
        name: "post",
        mesh: "cube",
        static: true,
        scale: [0.4, 1, 0.4],
        translation: [2, 0.5, -1],
        material: BLUE,
      },
    ],
    frames: Array.from({ length: 9 }, (_, frame) => ({ ball: { t: [speed * 0.25 * frame, 0.4, 0] } })),
  };
}

/** Balls that stand still along X, each a contestant with a signal `level` that is its place in the list, from 1. */
export function lineUp(names: string[], places: number[], materials = [RED, BLUE]) {
  return {
    name: "Line-up",
    timeStep: 1,
    objects: names.map((name, contestant) => ({
      name,
      mesh: "sphere",
      scale: [0.3, 0.3, 0.3],
      translation: [places[contestant], 0.3, 0],
      material: materials[contestant % materials.length],
      static: true,
      rabbitstew: { contestant },
    })),
    frames: Array(9).fill({}),
    rabbitstew: {
      contestants: names.map((name, index) => ({
        name,
        signals: [{ name: "level", values: Array(9).fill(index + 1) }],
      })),
    },
  };
}

/** A log with every quirk that real ones have, and names that three.js would confuse. */
export function quirky(seed: number): Log {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const numbers = (count: number, shift = -0.5) => Array.from({ length: count }, () => random() + shift);
  const rotation = () => {
    const parts = numbers(4);
    return parts.map((part) => (part / Math.hypot(...parts)) * 1.003);
  };
  const names = ["a.1", "a1", "a 1", "hip/left", "ü", "plain", "wall"];
  const objects = names.map((name, index) => ({
    name,
    mesh: ["cube", "sphere", "cylinder"][index % 3],
    static: name === "wall",
    ...(random() < 0.7 && { translation: numbers(3), rotation: rotation(), scale: numbers(3, 0.1) }),
  }));
  const entry = () => ({
    ...(random() < 0.7 && { t: numbers(3) }),
    ...(random() < 0.7 && { r: rotation() }),
    ...(random() < 0.2 && { s: random() < 0.3 ? [0, 0, 0] : numbers(3, 0.1) }),
  });
  const frame = () =>
    Object.fromEntries([...names, "ground"].filter(() => random() < 0.6).map((it) => [it, entry()]));
  const frames = Array.from({ length: 40 }, (_, index) => (index > 35 || random() < 0.3 ? {} : frame()));
  return { timeStep: 1 / 55, objects, frames };
}

/** The same way round, and with even speed. */
export function slerp(from: number[], to: number[], share: number) {
  const [a, b] = [from, to].map((it) => it.map((part) => part / Math.hypot(...it)));
  const dot = a.reduce((sum, part, index) => sum + part * b[index], 0);
  const angle = Math.acos(Math.min(1, Math.abs(dot)));
  const weight = (part: number) => (angle < 1e-6 ? part : Math.sin(part * angle) / Math.sin(angle));
  return a.map((part, index) => weight(1 - share) * part + Math.sign(dot) * weight(share) * b[index]);
}

export function lerp(from: number[], to: number[], share: number) {
  return from.map((part, index) => part + share * (to[index] - part));
}

/** Each value is the last that a frame gave, and between two frames it slides from one to the next. */
export function poseAt(log: Log, object: Declared, time: number) {
  const own = {
    t: object.translation ?? [0, 0, 0],
    r: object.rotation ?? [0, 0, 0, 1],
    s: object.scale ?? [1, 1, 1],
  };
  const held = (key: keyof Entry, frame: number) =>
    log.frames.slice(0, object.static ? 0 : frame + 1).findLast((it) => it[object.name]?.[key])?.[
      object.name
    ][key] ?? own[key];
  const frame = Math.floor(time / log.timeStep);
  const between = (key: keyof Entry, blend: typeof lerp) =>
    blend(held(key, frame), held(key, frame + 1), time / log.timeStep - frame);
  return { t: between("t", lerp), r: between("r", slerp), s: between("s", lerp) };
}

export function expectSamePose(found: Required<Entry>, wanted: Required<Entry>, about: string) {
  const gap = (a: number[], b: number[], sign = 1) =>
    Math.hypot(...a.map((part, index) => part - sign * b[index]));
  const gaps = [
    gap(found.t, wanted.t),
    gap(found.s, wanted.s),
    Math.min(gap(found.r, wanted.r), gap(found.r, wanted.r, -1)),
  ];
  if (!(Math.max(...gaps) < 1e-4)) expect(found, about).toEqual(wanted);
}

/** Times from the start of a log to its end, on frames and between them. */
export function sampleTimes({ frames, timeStep }: Log) {
  const last = frames.length - 1;
  const shares = Array.from({ length: 23 }, (_, index) => index / 22);
  return shares.flatMap((share) => [share * last, Math.floor(share * last)]).map((frame) => frame * timeStep);
}

export const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(
  JSON.parse(readFileSync(join(ROOT, "docs/log.schema.json"), "utf8")),
);

/** What Review needs, or it refuses a log or drops some of its motion. */
export function expectFitForReview(log: Log) {
  expect(fitsSchema(log), JSON.stringify(fitsSchema.errors)).toBe(true);
  expect(log.name).toBeTruthy();
  expect(new Set(log.objects.map((object) => object.name)).size).toBe(log.objects.length);
  for (const { name, mesh, static: isStatic } of log.objects) {
    expect(name).toMatch(/^[\w-]+$/);
    expect(["cube", "sphere", "cylinder"]).toContain(mesh);
    const channels = new Set(log.frames.flatMap((frame) => Object.keys(frame[name] ?? {})));
    if (!isStatic) expect(new Set(Object.keys(log.frames[0][name]))).toEqual(channels);
  }
}
