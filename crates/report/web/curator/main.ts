// Makes the gallery. `scripts/gallery` starts this.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { messageOf } from "../src/log/fault";
import { Curator } from "./curator";
import { GalleryFolder } from "./folder";
import { type Options, optionsOf, USAGE } from "./options";
import { Rabbitstew, Stopped } from "./rabbitstew";
import { Studio } from "./studio";
import { isOfCreatures } from "./subjects";

try {
  const options = optionsOf(process.argv.slice(2), process.env.RABBITSTEW_ROOT ?? ".");
  if (options) await curate(options);
  else console.log(USAGE);
} catch (error) {
  fail(messageOf(error));
}

/** A study that fails does not hold up the others. */
async function curate(options: Options): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "rabbitstew-gallery-"));
  process.on("exit", () => rmSync(scratch, { recursive: true }));
  const rabbitstew = new Rabbitstew(options.binary, scratch);
  const studio = await Studio.open(rabbitstew);
  try {
    const curator = new Curator(rabbitstew, studio, new GalleryFolder(options.gallery));
    let isFilmStale = false;
    for (const subject of options.subjects) {
      try {
        if (options.isPicturesOnly) await curator.picture(subject);
        else await curator.renew(subject, options.results, options.passedOn);
        isFilmStale ||= isOfCreatures(subject);
      } catch (error) {
        if (error instanceof Stopped) throw error;
        fail(`${subject.study}: ${messageOf(error)}`);
      }
    }
    if (isFilmStale) await curator.film(options.film, scratch);
  } finally {
    await studio.close();
  }
}

function fail(message: string): void {
  console.error(`error: ${message}`);
  process.exitCode = 1;
}
