// The steps from a study to its cards.

import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { candidatesIn } from "./candidates";
import { animatedWebp } from "./encoding";
import type { GalleryFolder } from "./folder";
import { physiqueOf } from "./physique";
import type { Rabbitstew } from "./rabbitstew";
import { bestAndMostVaried } from "./selection";
import type { Studio } from "./studio";
import { isOfCreatures, type Subject, SUBJECTS } from "./subjects";

export class Curator {
  constructor(
    private readonly rabbitstew: Rabbitstew,
    private readonly studio: Studio,
    private readonly gallery: GalleryFolder,
  ) {}

  /** Runs a study in a folder of `results`, and replaces its cards. If that fails, they stay as they were. */
  async renew(subject: Subject, results: string, passedOn: readonly string[]): Promise<void> {
    const { study, population, cards, changes } = subject;
    const changed = changes?.flatMap((change) => ["--set", change]) ?? [];
    const [words, folder] = [
      [study, "--replicates", String(subject.runs), ...changed, ...passedOn],
      join(results, changes ? subject.world : study),
    ];
    this.rabbitstew.run(words, folder);

    const { candidates, runs } = candidatesIn(folder, population);
    if (candidates.length === 0) throw new Error("the audit flags every champion; try more --replicates");
    const physique = ({ path }: { path: string }): number[] =>
      physiqueOf(this.rabbitstew.log(path), population);
    const picked = [];
    for (const { path } of bestAndMostVaried(candidates, cards, physique))
      picked.push({ path, pictures: await this.studio.pictures(path, subject) });
    const command = ["rabbitstew", "run", ...words].map(quoted).join(" ");
    this.gallery.replace(subject, { command, runs }, picked);

    const names = picked.map(({ path }) => basename(path, ".json")).join(", ");
    console.log(`${study}: ${candidates.length} of ${runs} champions are unflagged; picked ${names}`);
    if (picked.length < cards)
      console.warn(`warning: ${study}: ${cards} cards are wanted; try more --replicates`);
  }

  async picture(subject: Subject): Promise<void> {
    for (const stem of this.gallery.stems(subject))
      this.gallery.setPictures(stem, await this.studio.pictures(this.gallery.champion(stem), subject));
    console.log(`${subject.study}: pictured`);
  }

  /** Writes the moving picture, of the best creature of each study. */
  async film(path: string, scratch: string): Promise<void> {
    const clips = [];
    for (const subject of SUBJECTS.filter(isOfCreatures)) {
      const best = this.gallery.stems(subject).at(0);
      if (best) clips.push(await this.studio.clip(this.gallery.champion(best), subject));
    }
    const animation = animatedWebp(clips, scratch);
    writeFileSync(path, animation);
    console.log(`${path}: ${Math.round(animation.length / 1000)} kB`);
  }
}

/** As a shell needs it. */
function quoted(word: string): string {
  return /^[\w.,=/:+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
