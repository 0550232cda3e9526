// Makes small WebP files, with FFmpeg.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const CARD = { width: 560, height: 350 };
/** One panel of the moving picture. The rate is in frames a second. */
export const CLIP = { width: 300, height: 200, seconds: 5, rate: 20 };
const COLUMNS = 3;
/** Between panels, in pixels. */
const GUTTER = 4;

/** A card's picture, from a larger PNG. */
export function stillWebp(png: Buffer): Buffer {
  const scale = `scale=${CARD.width}:${CARD.height}:flags=area`;
  return ffmpeg(["-i", "-", "-vf", scale, "-c:v", "libwebp", "-quality", "75", "-f", "image2pipe", "-"], png);
}

/** An endless animation of videos in a grid. One that ends early holds its last frame. */
export function animatedWebp(clips: readonly Buffer[], scratch: string): Buffer {
  const inputs = clips.flatMap((clip, index) => {
    const path = join(scratch, `clip-${index}.webm`);
    writeFileSync(path, clip);
    return ["-i", path];
  });
  const { width, height, rate } = CLIP;
  const panels = clips.map(
    (_, index) => `[${index}]fps=${rate},scale=${width}:${height}:flags=area[p${index}];`,
  );
  const corners = clips.map(
    (_, index) =>
      `${(index % COLUMNS) * (width + GUTTER)}_${Math.floor(index / COLUMNS) * (height + GUTTER)}`,
  );
  const labels = clips.map((_, index) => `[p${index}]`).join("");
  const grid =
    clips.length > 1 ? `xstack=inputs=${clips.length}:layout=${corners.join("|")}:fill=white` : "null";
  // FFmpeg goes back to finish the header, which it cannot do in a pipe.
  const output = join(scratch, "animation.webp");
  // Whole frames, because `libwebp_anim` keeps pixels that have hardly changed, which smears the ground.
  const encoder = ["-c:v", "libwebp", "-quality", "70", "-loop", "0"];
  ffmpeg([...inputs, "-filter_complex", panels.join("") + labels + grid, ...encoder, "-y", output]);
  return readFileSync(output);
}

function ffmpeg(words: readonly string[], input?: Buffer): Buffer {
  return execFileSync("ffmpeg", ["-loglevel", "error", ...words], { input });
}
