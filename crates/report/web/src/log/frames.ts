// Reads the frames of a log into tracks.

import { expected, Fault, isRecord, quoted } from "./fault";
import { type Declared, rotationFault, vectorFault } from "./format";
import { type Motion, TrackBuilder } from "./track";

/** What is tolerated, with a warning. */
const QUIRKS = {
  undeclared: "frames name objects that are not declared, which are ignored",
  static: "frames move static objects, which stay still",
  unknownKey: "frames have keys other than t, r and s, which are ignored",
  absent: "frame 0 leaves out objects that are not static, so Review would refuse the log",
  late: "frame 0 leaves out a t, r or s that comes later, which Review would drop, for",
};

type Quirk = keyof typeof QUIRKS;
type Builders = Record<keyof Motion, TrackBuilder> & { isStatic: boolean };

export function readFrames(frames: unknown[], objects: Declared[], warnings: string[]): Motion[] {
  const builders = new Map(objects.map((object) => [object.name, buildersOf(object)]));
  const quirks = new Map(Object.keys(QUIRKS).map((quirk) => [quirk as Quirk, new Set<string>()]));
  const note = (quirk: Quirk, name: string): unknown => quirks.get(quirk)?.add(name);

  const change = (frame: number, name: string, tracks: Builders, entry: unknown): string | undefined => {
    if (!isRecord(entry)) return expected("a JSON object with t, r or s", entry);
    for (const key in entry) {
      const value = entry[key];
      if (value === null) continue;
      if (key !== "t" && key !== "r" && key !== "s") {
        note("unknownKey", key);
        continue;
      }
      const fault = key === "r" ? rotationFault(value) : vectorFault(value);
      if (fault) return `${key}: ${fault}`;
      if (frame > 0 && tracks[key].isEmpty) note("late", name);
      tracks[key].set(frame, value as number[]);
    }
    return undefined;
  };

  frames.forEach((entries, frame) => {
    if (!isRecord(entries))
      throw new Fault(`frame ${frame}: expected a JSON object; if nothing moves, write {}`);
    for (const name in entries) {
      const tracks = builders.get(name);
      if (!tracks || tracks.isStatic) {
        note(tracks ? "static" : "undeclared", name);
        continue;
      }
      const fault = change(frame, name, tracks, entries[name]);
      if (fault) throw new Fault(`frame ${frame}, object ${quoted(name)}: ${fault}`);
    }
    for (const object of frame === 0 ? objects : []) {
      if (!object.static && !Object.hasOwn(entries, object.name)) note("absent", object.name);
    }
  });

  for (const [quirk, names] of quirks) {
    const named = [...names].sort().slice(0, 3).map(quoted).join(", ");
    if (names.size > 0) warnings.push(`${QUIRKS[quirk]}: ${named}${names.size > 3 ? " and more" : ""}`);
  }
  return [...builders.values()].map(({ t, r, s }) => ({ t: t.finish(), r: r.finish(), s: s.finish() }));
}

function buildersOf(object: Declared): Builders {
  const [t, r, s] = [object.translation, object.rotation, object.scale].map((own) => new TrackBuilder(own));
  return { t, r, s, isStatic: object.static };
}
