// Puts edits into a log, and makes it one that Review opens and plays in full. All else is kept as it was.

import { isRecord } from "./fault";
import { FORMAT, type Scene } from "./format";
import type { Log } from "./read";

type Json = Record<string, unknown>;

/** Review takes a metallic or roughness of 0 for 0.5. */
const NEARLY_ZERO = 0.001;

export interface Edits {
  title: string;
  scene: Scene;
  /** One for each object. */
  objects: { color: number[]; metallic: number; roughness: number; hidden: boolean }[];
  /** By the name that objects give them: the file, and the sides of the box that stands in for it. */
  meshes: Map<string, { address: string; box: number[] }>;
}

/** Changes `file`, of which `log` is the reading. */
export function rewrite(file: Json, log: Log, edits: Edits): void {
  const [objects, frames] = [file.objects as Json[], file.frames as Record<string, Json>[]];
  file.name = edits.title;
  Object.assign(within(file, "rabbitstew"), { format: FORMAT, scene: edits.scene });
  objects.forEach((object, index) => {
    const { color, metallic, roughness, hidden } = edits.objects[index];
    const finish = { metallic: Math.max(metallic, NEARLY_ZERO), roughness: Math.max(roughness, NEARLY_ZERO) };
    Object.assign(within(object, "material"), { color, ...finish });
    if (hidden) within(object, "rabbitstew").hidden = true;
    else if (isRecord(object.rabbitstew)) delete object.rabbitstew.hidden;
  });
  completeFirstFrame(objects, frames, log);
  replaceMeshes(file, log, edits);
  file.frames = renamed(objects, frames);
}

function within(holder: Json, key: string): Json {
  return isRecord(holder[key]) ? holder[key] : (holder[key] = {});
}

/** Review animates only what frame 0 has. */
function completeFirstFrame(objects: Json[], frames: Record<string, Json>[], log: Log): void {
  const first = new Map(Object.entries(frames[0]));
  log.objects.forEach(({ name, translation: t, rotation: r, scale: s }, index) => {
    const own = Object.entries({ t, r, s }).filter(([key]) => log.motions[index][key as "t"].isInFrames);
    const given = Object.entries(first.get(name) ?? {}).filter(([, value]) => value !== null);
    if (own.length === 0) objects[index].static = true;
    else first.set(name, Object.fromEntries([...own, ...given]));
  });
  frames[0] = Object.fromEntries(first);
}

/** Review refuses mesh files, so it gets a box for each, and the log carries the file. */
function replaceMeshes(file: Json, log: Log, edits: Edits): void {
  const names = [...edits.meshes.keys()];
  log.objects.forEach(({ name, mesh: given, scale, static: isStatic, rabbitstew }, index) => {
    const mesh = rabbitstew.mesh ?? given;
    const found = edits.meshes.get(mesh);
    if (!found) return;
    const object = (file.objects as Json[])[index];
    const key = mesh.startsWith("data:") ? `mesh ${names.indexOf(mesh) + 1}` : mesh;
    within(within(file, "rabbitstew"), "meshes")[key] = found.address;
    within(object, "rabbitstew").mesh = key;
    object.mesh = "cube";
    if (rabbitstew.mesh != null) return;

    const stretched = (sides: number[]): number[] => sides.map((side, axis) => side * found.box[axis]);
    object.scale = stretched(scale);
    for (const frame of isStatic ? [] : (file.frames as Json[])) {
      const entry = frame[name];
      if (isRecord(entry) && entry.s) entry.s = stretched(entry.s as number[]);
    }
  });
}

/** three.js drops some characters from names, and Review then blends the motion of objects whose names match. */
function renamed(objects: Json[], frames: Record<string, Json>[]): Json[] {
  const taken = new Set([
    ...objects.map((object) => object.name),
    ...frames.flatMap((it) => Object.keys(it)),
  ]);
  const safeNames = new Map<string, string>();
  for (const object of objects) {
    const name = object.name as string;
    if (/^[\w-]+$/.test(name)) continue;
    const plain = name.replace(/[^\w-]/gu, "_");
    let safe = plain;
    for (let number = 2; taken.has(safe); number++) safe = `${plain}-${number}`;
    taken.add(safe);
    safeNames.set(name, safe);
    within(object, "rabbitstew").label ??= name;
    object.name = safe;
  }
  const rename = ([name, entry]: [string, Json]): [string, Json] => [safeNames.get(name) ?? name, entry];
  return safeNames.size === 0
    ? frames
    : frames.map((it) => Object.fromEntries(Object.entries(it).map(rename)));
}
