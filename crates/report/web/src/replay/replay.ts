// A log made ready to play: its shapes, and who is who in it.

import { type BufferGeometry, Vector3 } from "three";

import type { Source } from "../log/source";
import { Fault, messageOf, quoted } from "../log/fault";
import type { Declared, Signal } from "../log/format";
import type { Log } from "../log/read";
import { readLog } from "../log/reader";
import type { Track } from "../log/track";
import { FIRST_COLOR } from "../swarm/livery";
import { type Framing, frameUp, radiusAbout, soundFrames } from "./framing";
import { type Look, lookOf, toHex } from "./look";
import type { Part } from "./pose";
import { boxAboutOrigin, loadShape, primitive } from "./shapes";

/** A log with more objects than this gets coarser spheres and cylinders. */
const CROWD = 300;

export interface Replay {
  source: Source;
  /** The file itself, from which an edited copy is made. */
  file: Blob;
  log: Log;
  title: string;
  /** In seconds. */
  duration: number;
  parts: Part[];
  contestants: Contestant[];
  framing: Framing;
  /** As the log has them, one for each part. */
  looks: readonly Look[];
}

export interface Contestant {
  name: string;
  score?: number;
  /** None, if it forfeited. */
  parts: Part[];
  /** Of its centre of mass, or failing that of its first part. */
  path?: Track;
  radius: number;
  signals: Signal[];
}

/** A replay with the looks that the user has given it. */
export interface Styled {
  replay: Replay;
  looks: readonly Look[];
}

/** A swarm's one contestant is its first group. */
export function colorOf({ parts }: Contestant, { replay, looks }: Styled): string {
  if (replay.log.swarm) return FIRST_COLOR;
  return parts.length > 0 ? toHex(looks[parts[0].index].color) : "#888888";
}

export function hasSoftBodies({ log }: Replay): boolean {
  return !!log.softBodies?.size;
}

export async function openReplay(source: Source): Promise<Replay> {
  const file = source.log();
  return replayOf(await readLog(file), source, await file);
}

export async function replayOf(log: Log, source: Source, file: Blob): Promise<Replay> {
  const parts = await partsOf(log, source);
  const frames = soundFrames(parts, log.frames);
  const contestants = log.notes.contestants.map(({ name, score, centre, signals }, index): Contestant => {
    const own = parts.filter((part) => part.contestant === index);
    const path = centre.length > 0 ? trackThrough(centre) : own.at(0)?.motion.t;
    const radius = path ? radiusAbout([path], own, frames) : 0;
    return { name, score: score ?? undefined, parts: own, path, radius, signals };
  });
  return {
    source,
    file,
    log,
    title: log.name || (source.name.split("/").at(-1) ?? "").replace(/\.json$/i, ""),
    duration: (log.frames - 1) * log.timeStep,
    parts,
    contestants,
    framing: frameUp(parts, contestants, frames),
    looks: log.objects.map(lookOf),
  };
}

/** The moment of a replay at a time. One that has ended stays on its last frame. */
export function frameAt({ log }: Replay, time: number): number {
  const frame = Math.min(Math.max(time / log.timeStep, 0), log.frames - 1);
  return Math.abs(frame - Math.round(frame)) < 1e-6 ? Math.round(frame) : frame;
}

async function partsOf(log: Log, source: Source): Promise<Part[]> {
  const shapes = new Map<string, BufferGeometry>();
  const carried = new Map(Object.entries(log.notes.meshes));
  const load = async (mesh: string, object: Declared): Promise<BufferGeometry> =>
    primitive(mesh, log.objects.length > CROWD) ??
    loadShape(carried.get(mesh) ?? mesh, source).catch((error: unknown) => {
      throw new Fault(`object ${quoted(object.name)}: mesh ${quoted(mesh)} ${messageOf(error)}`);
    });

  const parts: Part[] = [];
  for (const [index, object] of log.objects.entries()) {
    const [{ name, rabbitstew: notes }, motion] = [object, log.motions[index]];
    const mesh = notes.mesh ?? object.mesh;
    const shape = shapes.get(mesh) ?? (await load(mesh, object));
    shapes.set(mesh, shape);
    // The scales in the log are those of the box that Review draws instead.
    if (notes.mesh != null) divide(motion.s, boxAboutOrigin(shape));
    parts.push({
      index,
      name,
      label: notes.label ?? name,
      mesh,
      shape,
      motion,
      owner: notes.piece ? (parts.at(-1)?.owner ?? index) : index,
      contestant: notes.contestant ?? undefined,
      isTarget: !!notes.target,
      contacts: notes.contacts,
      soft: log.softBodies?.get(index),
    });
  }
  return parts;
}

function divide({ values }: Track, by: Vector3): void {
  const vector = new Vector3();
  for (let at = 0; at < values.length; at += 3) vector.fromArray(values, at).divide(by).toArray(values, at);
}

function trackThrough(points: number[][]): Track {
  return {
    frames: Uint32Array.from(points.keys()),
    values: new Float32Array(points.flat()),
    isInFrames: true,
  };
}
