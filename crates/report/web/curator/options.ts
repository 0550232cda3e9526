// The command line of `scripts/gallery`.

import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { type Subject, SUBJECTS } from "./subjects";

export const USAGE = `usage: scripts/gallery BINARY [STUDY]... [OPTION]... [-- OPTIONS OF run]

Runs each study several times, picks its champions, and writes their files, their pictures and the moving
picture. Give it a release build, and build again afterwards. It needs Node.js, Chromium and FFmpeg.
If it is stopped, the same command resumes. Studies that are not named keep their cards.

  STUDY           Any of these [default: all]
                  ${[...new Set(SUBJECTS.map((it) => it.study))].join(" ")}
  --replicates N  Runs of each study [default: as in crates/report/web/curator/subjects.ts]
  --pictures      Run nothing, and picture the present champions again
  --results DIR   Where the runs are kept, in a folder for each study [default: target/gallery]
  --gallery DIR   [default: crates/rabbitstew/gallery]
  --film FILE     The moving picture [default: docs/creatures.webp]`;

export interface Options {
  binary: string;
  subjects: Subject[];
  isPicturesOnly: boolean;
  results: string;
  gallery: string;
  film: string;
  /** For `rabbitstew run`. */
  passedOn: string[];
}

/** None, if help is wanted. Default paths are within `root`. */
export function optionsOf(words: readonly string[], root: string): Options | undefined {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const { values, positionals } = parseArgs({
    args: words.slice(0, end),
    allowPositionals: true,
    options: {
      help: { type: "boolean", short: "h" },
      replicates: { type: "string" },
      pictures: { type: "boolean", default: false },
      results: { type: "string", default: join(root, "target/gallery") },
      gallery: { type: "string", default: join(root, "crates/rabbitstew/gallery") },
      film: { type: "string", default: join(root, "docs/creatures.webp") },
    },
  });
  if (values.help) return undefined;
  if (positionals.length === 0) throw new Error("name a build of rabbitstew; see --help");
  const [binary, ...names] = positionals;
  const unknown = names.filter((name) => !SUBJECTS.some((it) => it.study === name));
  if (unknown.length > 0) throw new Error(`the gallery has no study ${unknown.join(" or ")}; see --help`);
  const { replicates, pictures, results, gallery, film } = values;
  if (replicates !== undefined && !/^[1-9]\d*$/.test(replicates))
    throw new Error("--replicates takes a whole number, from 1");

  const subjects = SUBJECTS.filter((it) => names.length === 0 || names.includes(it.study));
  return {
    binary: resolve(binary),
    subjects: subjects.map((it) => ({ ...it, runs: Number(replicates ?? it.runs) })),
    isPicturesOnly: pictures,
    results,
    gallery,
    film,
    passedOn: words.slice(end + 1),
  };
}
