// `scripts/gallery` runs studies, picks champions, and pictures them.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

import { candidatesIn } from "../curator/candidates";
import { bestAndMostVaried } from "../curator/selection";
import { BINARY, type Desk, expect, ROOT, test } from "./desk";

const TINY = [
  "--generations=2",
  "--set=populations.*.size=6",
  "--set=world.seconds=0.4",
  "--set=analysis.audit=false",
];

function curate(desk: Desk, ...words: string[]) {
  const places = ["results", "gallery", "film"].map((it) => `--${it}=${desk.path(it)}`);
  return spawnSync(join(ROOT, "scripts/gallery"), [BINARY, ...places, ...words], { encoding: "utf8" });
}

test("it picks the best, and then those of the better half that differ most", () => {
  // The second and third are much like the best, and the strangest of all is among the worst.
  const shapes = [0, 0.1, 0.2, 5, 9, 1, 1, 1, 1, 100];
  const candidates = shapes.map((shape, place) => ({ shape, merit: -place })).reverse();
  const pick = (count: number, from = candidates) =>
    bestAndMostVaried(from, count, (it) => [it.shape, 7]).map((it) => it.shape);
  expect(pick(3)).toEqual([0, 5, 9]);
  expect(pick(1)).toEqual([0]);
  expect(pick(3, candidates.slice(-2))).toEqual([0, 0.1]);
});

test("a flagged champion is no candidate, and a lucky one counts for its worse score", ({ desk }) => {
  desk.write(
    "r/outcomes.csv",
    "replicate,population,outcome,flags\n1,p,9,time-step\n2,p,1,\n3,p,5,\n1,q,9,\n",
  );
  desk.write("r/champions/p-r2.json", { score: 8 });
  desk.write("r/champions/p-r3.json", { score: 4 });
  const { candidates, runs } = candidatesIn(desk.path("r"), "p");
  expect([runs, candidates.map((it) => it.merit)]).toEqual([3, [1, 4]]);
});

test("it writes champions, pictures and a film, and redoes only the studies that are named", ({ desk }) => {
  expect(curate(desk, "walk", "--replicates=2", "--", ...TINY)).toMatchObject({ status: 0 });
  const [walk] = desk.json("gallery/index.json");
  expect(walk).toMatchObject({ study: "walk", runs: 2, champions: ["walk", "walk-2"] });
  expect(walk.command).toContain(
    "rabbitstew run walk --replicates 2 --generations=2 '--set=populations.*.size=6'",
  );
  const champion = desk.json("gallery/walk.json");
  expect(champion).toEqual(desk.json(`results/walk/champions/walkers-r${champion.replicate}.json`));
  expect(desk.read("film").toString("latin1")).toMatch(/^RIFF.{4}WEBP.*ANIM/s);

  // The folder of `walk` has more runs than are now asked for, which `run` refuses.
  const again = curate(desk, "ball", "walk", "--replicates=1", "--", ...TINY);
  expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining("error: walk: `run` refused") });
  expect(desk.json("gallery/index.json")).toEqual([walk, expect.objectContaining({ champions: ["push"] })]);
  const pictures = ["push", "walk-2", "walk"].flatMap((it) => [`${it}-dark.webp`, `${it}-light.webp`]);
  expect(readdirSync(desk.path("gallery/pictures"))).toEqual(pictures);
});

test("it refuses a study that the gallery does not have", ({ desk }) => {
  expect(curate(desk, "stroll")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no study stroll"),
  });
});
