// The command line, and as much of its files as the gallery needs.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export interface Log {
  timeStep: number;
  frames: unknown[];
  objects: Solid[];
  rabbitstew: { contestants: { name: string; centre?: number[][] }[] };
}

/** An object of a log, as it starts. */
export interface Solid {
  mesh: string;
  scale: number[];
  translation: number[];
  rabbitstew?: { contestant?: number; piece?: boolean };
}

/** A run that was stopped or broke down, after which no other should start. */
export class Stopped extends Error {}

/** The exit code for bad input. */
const REFUSED = 2;

export class Rabbitstew {
  /** It exports to the folder `scratch`. */
  constructor(
    private readonly binary: string,
    private readonly scratch: string,
  ) {}

  /** Runs a study into a folder, or resumes it there. */
  run(words: readonly string[], folder: string): void {
    const { status, error } = spawnSync(this.binary, ["run", ...words, "--out", folder], {
      stdio: ["ignore", "ignore", "inherit"],
    });
    if (status === REFUSED) throw new Error(`\`run\` refused; if the study has changed, remove ${folder}`);
    if (status !== 0) throw new Stopped(error?.message ?? "the run did not end; the same command resumes it");
  }

  /** Of a champion's first trial. */
  log(champion: string): Log {
    return JSON.parse(readFileSync(this.export(champion, "log.json"), "utf8")) as Log;
  }

  /** The address of the viewer with that trial in it, which lasts until the next call. */
  page(champion: string): string {
    return pathToFileURL(this.export(champion, "page.html")).href;
  }

  private export(champion: string, name: string): string {
    const path = join(this.scratch, name);
    execFileSync(this.binary, ["export", champion, "--force", "-o", path], { stdio: "pipe" });
    return path;
  }
}
