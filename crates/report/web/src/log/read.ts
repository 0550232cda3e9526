// Reads a log as real loggers write it. The command line has a reader of its own, in the `replay` crate, and
// `tests/logs.json` there holds both to the same answers.

import * as v from "valibot";

import { type SoftBody, softBodiesOf } from "../soft/unpack";
import { header } from "../swarm/header";
import { type Swarm, unpack } from "../swarm/unpack";
import { expected, Fault, isRecord, quoted } from "./fault";
import { type Declared, declared, FORMAT, head, isAddress, type Notes, PRIMITIVES } from "./format";
import { readFrames } from "./frames";
import type { Motion } from "./track";

const MOST_OBJECTS = 20_000;
const MOST_FRAMES = 1_000_000;

/** A log that is known to be sound. */
export interface Log {
  name?: string;
  timeStep: number;
  frames: number;
  notes: Notes;
  objects: Declared[];
  /** One for each object. */
  motions: Motion[];
  /** If there is one, it is drawn in place of the objects. */
  swarm?: Swarm;
  /** By the index of the object that carries each, in whose place it is drawn. */
  softBodies?: Map<number, SoftBody>;
  /** Of all that is ignored, or that Review would take otherwise. */
  warnings: string[];
}

/** With its soft bodies, and its swarm if it has one. */
export async function readWhole(file: Record<string, unknown>, warnings: string[]): Promise<Log> {
  const log = read(file, warnings);
  log.softBodies = await softBodiesOf(log.objects, log.frames);
  const given = isRecord(file.rabbitstew) ? file.rabbitstew.swarm : undefined;
  if (given == null) return log;
  if (!isRecord(given)) throw new Fault(`rabbitstew.swarm: ${expected("a JSON object", given)}`);
  return { ...log, swarm: await unpack(typed(header, given, "rabbitstew.swarm."), log.frames) };
}

export function read(file: Record<string, unknown>, warnings: string[]): Log {
  const lack = lacking(file, ["timeStep", "objects", "frames"]);
  if (lack) throw new Fault(otherKind(file) ?? `the log ${lack}`);
  if (file.name == null) warnings.push('the log has no "name"; Review would refuse it');
  dropLaterFormat(file, warnings);
  const { name, timeStep, rabbitstew: notes } = typed(head, file, "");
  const objects = readObjects(file.objects, notes.contestants.length);
  const { frames } = file;
  if (!Array.isArray(frames) || frames.length === 0)
    throw new Fault("frames: expected a list of one or more");
  if (frames.length > MOST_FRAMES)
    throw new Fault(`has ${frames.length} frames, and the limit is ${MOST_FRAMES}`);
  const motions = readFrames(frames, objects, warnings);
  const external = objects.find((object) => isAddress(object.mesh));
  if (external) warnings.push(`object ${quoted(external.name)} has a mesh file; Review would refuse it`);
  return { name: name ?? undefined, timeStep, frames: frames.length, notes, objects, motions, warnings };
}

function otherKind(file: Record<string, unknown>): string | undefined {
  if ("genome" in file) return "is a champion, which has to be run again; open it with `rabbitstew view`";
  return "groups" in file ? "is in the format that Review had until 2018, which is not read" : undefined;
}

function dropLaterFormat(file: Record<string, unknown>, warnings: string[]): void {
  const format = isRecord(file.rabbitstew) ? file.rabbitstew.format : undefined;
  if (typeof format !== "number" || format <= FORMAT) return;
  warnings.push(`its "rabbitstew" keys are ignored: format ${format} needs a newer Rabbitstew`);
  for (const holder of [file, file.objects].flat().filter(isRecord)) delete holder.rabbitstew;
}

/** Names the keys that are missing, and those that may have been meant for them. */
function lacking(holder: Record<string, unknown>, needed: string[]): string | undefined {
  const strangers = Object.keys(holder).filter((key) => !needed.includes(key));
  const lacks = needed
    .filter((key) => !(key in holder))
    .map((key) => {
      const slip = strangers.find((stranger) => isLike(stranger.toLowerCase(), key.toLowerCase()));
      return `no "${key}"${slip ? ` (is ${quoted(slip)} misspelt?)` : ""}`;
    });
  return lacks.length > 0 ? `has ${lacks.join(", ")}` : undefined;
}

/** Whether two words begin or end alike in most of their letters. */
function isLike(slip: string, key: string): boolean {
  let [front, back] = [0, 0];
  while (front < key.length && slip.at(front) === key.at(front)) front++;
  while (back < key.length && slip.at(-1 - back) === key.at(-1 - back)) back++;
  return front + back > key.length / 2;
}

function readObjects(list: unknown, contestants: number): Declared[] {
  if (!Array.isArray(list) || list.length === 0) {
    throw new Fault(`objects: ${expected("a list of one or more", list)}`);
  }
  if (list.length > MOST_OBJECTS)
    throw new Fault(`has ${list.length} objects, and the limit is ${MOST_OBJECTS}`);
  const names = new Set<string>();
  return list.map((item: unknown, index) => {
    if (!isRecord(item)) throw new Fault(`objects[${index}]: ${expected("a JSON object", item)}`);
    const place = typeof item.name === "string" ? `object ${quoted(item.name)}: ` : `objects[${index}]: `;
    const lack = lacking(item, ["name", "mesh"]);
    if (lack) throw new Fault(place + lack);
    const object = typed(declared, item, place);
    const fault = objectFault(object, names, contestants);
    if (fault) throw new Fault(place + fault);
    names.add(object.name);
    return object;
  });
}

function objectFault(object: Declared, names: Set<string>, contestants: number): string | undefined {
  const { contestant } = object.rabbitstew;
  if (!PRIMITIVES.includes(object.mesh) && !isAddress(object.mesh)) {
    const choices = "cube, sphere, cylinder, or an .stl, .dae, .gltf or .glb file";
    return `unknown mesh ${quoted(object.mesh)}; the choices are ${choices}`;
  }
  if (contestant != null && contestant >= contestants) {
    return `rabbitstew.contestant: there is no contestant ${contestant}; they count from 0`;
  }
  return names.has(object.name)
    ? "another object has this name, so frames cannot tell them apart"
    : undefined;
}

/** Reads a value by its schema. The fault has the path to what is wrong. */
function typed<S extends v.GenericSchema>(schema: S, value: unknown, place: string): v.InferOutput<S> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = (v.getDotPath(issue) ?? "").replace(/\.(\d+)/g, "[$1]");
  throw new Fault(`${place}${path}: ${issue.input === undefined ? "is missing" : issue.message}`);
}
