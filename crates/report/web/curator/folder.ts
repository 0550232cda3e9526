// The gallery's files. `crates/rabbitstew/src/view/gallery` reads them.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { type Subject, SUBJECTS } from "./subjects";

export const THEMES = ["light", "dark"] as const;
export type Theme = (typeof THEMES)[number];
/** WebP files. */
export type Pictures = Record<Theme, Buffer>;

/** An item of `index.json`: the champions that were picked from the runs of one study. */
interface Selection {
  study: string;
  command: string;
  runs: number;
  /** The stems of their files' names, best first. */
  champions: string[];
}

export class GalleryFolder {
  constructor(private readonly root: string) {
    mkdirSync(join(root, "pictures"), { recursive: true });
  }

  /** The stems of a study's champions, best first. */
  stems({ world }: Subject): string[] {
    return this.index().find((it) => it.champions[0] === world)?.champions ?? [];
  }

  champion(stem: string): string {
    return join(this.root, `${stem}.json`);
  }

  /** Puts these champions in the place of those that the study had. */
  replace(
    subject: Subject,
    origin: Pick<Selection, "command" | "runs">,
    picked: readonly { path: string; pictures: Pictures }[],
  ): void {
    const champions = picked.map((_, place) => subject.world + (place > 0 ? `-${place + 1}` : ""));
    const dropped = this.stems(subject).filter((stem) => !champions.includes(stem));
    picked.forEach(({ path, pictures }, place) => {
      writeFileSync(this.champion(champions[place]), compact(readFileSync(path, "utf8")));
      this.setPictures(champions[place], pictures);
    });
    const known = [{ study: subject.study, ...origin, champions }, ...this.index()];
    const index = SUBJECTS.flatMap(({ world }) => known.find((it) => it.champions[0] === world) ?? []);
    writeFileSync(this.indexPath, `${JSON.stringify(index, null, 2)}\n`);
    for (const stem of dropped) {
      for (const path of [this.champion(stem), ...THEMES.map((theme) => this.picture(stem, theme))])
        rmSync(path, { force: true });
    }
  }

  setPictures(stem: string, pictures: Pictures): void {
    for (const theme of THEMES) writeFileSync(this.picture(stem, theme), pictures[theme]);
  }

  private picture(stem: string, theme: Theme): string {
    return join(this.root, "pictures", `${stem}-${theme}.webp`);
  }

  private get indexPath(): string {
    return join(this.root, "index.json");
  }

  private index(): Selection[] {
    return existsSync(this.indexPath)
      ? (JSON.parse(readFileSync(this.indexPath, "utf8")) as Selection[])
      : [];
  }
}

/** Joins the lines of JSON. To parse it and write it again would change large whole numbers, and -0.0. */
function compact(json: string): string {
  return `${json.replace(/\n\s*/g, "")}\n`;
}
