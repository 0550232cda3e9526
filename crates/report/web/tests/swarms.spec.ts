// Swarms are drawn from their compact recording, in replays and live. The command line's own Review objects are
// the check on the page's decoder.

import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";

import { PNG } from "pngjs";

import { readWhole } from "../src/log/read";
import { nameOfRover, Passage, roverAt } from "../src/swarm/rovers";
import { type Desk, expect, test } from "./desk";
import { expectFitForReview } from "./logs";
import { blot, colorAt, Viewer } from "./viewer";

/** Runs a built-in study briefly, and returns the path of a population's replay. */
function record(desk: Desk, study: string, population: string, ...sets: string[]) {
  desk.run(
    "run",
    study,
    `--out=${study}`,
    "--replicates=1",
    "--generations=1",
    `--set=analysis.audit=${String(study === "hunt")}`,
    ...sets.map((it) => `--set=world.${it}`),
  );
  return `${study}/replays/${population}-r1.json`;
}

function rows(viewer: Viewer, list: string) {
  return viewer.page.getByRole("list", { name: list }).getByRole("listitem");
}

test("through births and deaths, rovers are where Review has them, and go the short way round a torus", async ({
  desk,
}) => {
  const log = desk.json(record(desk, "ecology", "grazers", "robots=20", "seconds=100"));
  const swarm = (await readWhole(log, [])).swarm!;
  const known = new Map(log.objects.map((it) => [it.name, { t: it.translation, s: it.scale }]));
  let [worst, longest] = [0, 0];
  log.frames.forEach((changes, frame) => {
    for (const name in changes) Object.assign(known.get(name), changes[name]);
    const present = [...known.keys()].filter((name) => name.startsWith("rover") && known.get(name).s[0] > 0);
    const { ids } = swarm.crowds[frame];
    expect(Array.from(ids, nameOfRover).join()).toBe(present.join());
    new Passage(swarm, Math.min(frame + 0.5, log.frames.length - 1)).visit((place, later) => {
      const [{ x, y }, { t }] = [roverAt(swarm, frame, ids[place])!, known.get(present[place])];
      worst = Math.max(worst, Math.hypot(x - swarm.size[0] / 2 - t[0], y - swarm.size[1] / 2 + t[2]));
      longest = Math.max(longest, Math.hypot(later.x - x, later.y - y));
    });
  });
  expect(swarm.torus).toBe(true);
  expect(swarm.crowds.at(-1)!.ids.at(-1), "some are born").toBeGreaterThanOrEqual(20);
  expect(worst).toBeLessThan(0.02);
  expect(longest).toBeGreaterThan(0);
  expect(longest).toBeLessThan(1);
});

test("a small swarm has its layers, and a rover's place, readings and messages", async ({ desk, viewer }) => {
  const log = desk.json(record(desk, "hunt", "pack", "seconds=4"));
  expectFitForReview(log);
  const { swarm } = log.rabbitstew;
  swarm.groups[0].name = "<b>pack</b>";
  const last = log.frames.length - 1;
  await viewer.open(`${desk.page({ "pack.json": log })}#t=${last * log.timeStep}&draw=`);
  const { page } = viewer;

  await viewer.tab("Swarm");
  await expect(rows(viewer, "Groups and roles").first()).toContainText("<b>pack</b>");
  const green = blot(await viewer.picture(), "green").share;
  await viewer.control("den").uncheck();
  expect(blot(await viewer.picture(), "green").share).toBeLessThan(green / 2);

  // Where Review has the rover, on a square map that fills the picture's shorter side.
  const [x, , z] = log.frames.findLast((frame) => frame["rover-2"]?.t)["rover-2"].t;
  const canvas = page.getByRole("img", { name: "The replay" });
  const { width, height } = (await canvas.boundingBox())!;
  const scale = (Math.min(width, height) - 12) / swarm.size[0];
  await canvas.dblclick({ position: { x: width / 2 + x * scale, y: height / 2 + z * scale } });
  await expect(viewer.control("Id")).toHaveValue("2");
  const [across, up] = await viewer.position();
  expect(Math.hypot(across - swarm.size[0] / 2 - x, up - swarm.size[1] / 2 + z)).toBeLessThan(0.1);
  await expect(rows(viewer, "Commands")).toContainText(swarm.groups[0].effectors);
  await expect(rows(viewer, "Heard").first()).toContainText(/From [\d.]+ m: -?\d/);
  expect(await viewer.link()).toMatch(/hide=den.*follow=object:rover-2.*select=rover-2/);

  await page.goto(pathToFileURL(desk.path("hunt/report.html")).href);
  const framed = page.frameLocator("iframe");
  await expect(framed.getByRole("heading", { level: 1 })).toContainText("pack");
  await expect(page.getByLabel("Audit", { exact: true })).toContainText("inbox");
  await expect(page.getByText("which did not evolve").first()).toBeVisible();
});

test("ten thousand rovers play and are exported, and a damaged recording is refused", async ({
  desk,
  viewer,
}) => {
  const log = desk.json(record(desk, "flock", "flock", "robots=10000", "seconds=1"));
  const spoilt = (change: object) => ({
    ...log,
    rabbitstew: { ...log.rabbitstew, swarm: { ...log.rabbitstew.swarm, ...change } },
  });
  await viewer.open(`${desk.page({ "flock.json": log })}#draw=`);
  const start = await viewer.picture();
  expect(blot(start, "blue").share).toBeGreaterThan(0.01);
  await viewer.seek(log.timeStep / 2);
  expect((await viewer.picture()).data.equals(start.data), "between two frames").toBe(false);

  await viewer.tab("Swarm");
  await expect(viewer.page.getByRole("heading", { name: "10,000 rovers" })).toBeVisible();
  await viewer.enter({ Id: 9999 });
  await expect(viewer.control("Selected rover")).toContainText("were not recorded");
  await viewer.tab("Export");
  await viewer.enter({ Width: 400, Height: 400 });
  expect(blot(PNG.sync.read(await viewer.export("PNG")), "blue").share).toBeGreaterThan(0.01);
  await viewer.button("GLB").click();
  await expect(viewer.alert).toContainText("too large for glTF");

  const endless = Buffer.alloc(100, 0xff);
  await viewer.choose(
    desk.write("cut.json", spoilt({ data: log.rabbitstew.swarm.data.slice(0, 4000) })),
    desk.write("huge.json", spoilt({ bytes: 1e12 })),
    desk.write("endless.json", spoilt({ bytes: 100, data: deflateSync(endless).toString("base64") })),
  );
  await expect(viewer.page.getByRole("main").getByRole("alert").locator("p")).toContainText([
    "cut.json: rabbitstew.swarm.data: is damaged",
    "huge.json: rabbitstew.swarm.bytes: expected a whole number",
    "endless.json: rabbitstew.swarm.data: is damaged",
  ]);
});

test("on a phone a legend has the colours of its map, and hides none of it", async ({ desk, browser }) => {
  const viewer = await Viewer.onPhone(browser);
  const writings = await viewer.readCanvases();
  await viewer.open(desk.page([record(desk, "route", "follower", "seconds=1")]));
  await viewer.tab("Swarm");
  const [picture, written] = [await viewer.picture(), await writings()];

  // The map has a dark fence about it, whose lower side is the last long dark stretch.
  const rows = Array.from({ length: picture.height }, (_, y) =>
    Array.from({ length: picture.width }, (_, x) => colorAt(picture, x, y)),
  );
  const fences = rows.map((row) => /d{100,}/.exec(row.map((color) => (color < "#a" ? "d" : " ")).join("")));
  const bottom = fences.findLastIndex(Boolean);
  const right = fences[bottom]!.index + fences[bottom]![0].length;
  expect(fences.findIndex(Boolean)).toBeLessThan(bottom - 100);
  expect([...written].filter(([, it]) => it.top < bottom && it.left < right)).toEqual([]);

  // The goal and the pillars lie under the layer of colours.
  const onMap = new Set(rows.slice(0, bottom).flatMap((row) => row.slice(0, right)));
  for (const layer of ["goal", "ground", "camp"]) {
    const { left, top } = written.get(layer)!;
    expect(onMap, layer).toContain(colorAt(picture, left - 9.5, top + 4));
  }
  await viewer.page.context().close();
});

test("another swarm opens whole, and follows no rover that it lacks", async ({ desk, viewer }) => {
  const [flock, hunt] = [
    record(desk, "flock", "flock", "seconds=1"),
    record(desk, "hunt", "pack", "seconds=1"),
  ];
  const page = desk.page({ "large.json": desk.json(flock), "small.json": desk.json(hunt) });
  await viewer.open(`${page}#show=small.json`);
  const whole = await viewer.picture();
  await viewer.open(`${page}#show=large.json&map=8,60,60&follow=object:rover-399&select=rover-399`);
  await viewer.button("small").click();
  await expect(viewer.title).toContainText("pack");
  expect((await viewer.picture()).data.equals(whole.data)).toBe(true);
  expect(await viewer.link()).toMatch(/#show=small.json&t=0$/);
});

test("a live swarm steps, gives any rover's readings, runs to its end and starts again", async ({
  desk,
  viewer,
}) => {
  const { address, child } = await desk.serve(["watch", "flock", "--no-open", "--set=world.seconds=3"]);
  await viewer.open(address);
  const timer = viewer.page.getByRole("timer");
  await viewer.button("One step").click();
  await expect(timer).toContainText("0.1 /");
  await viewer.enter({ Id: 399 });
  await expect(rows(viewer, "Readings").first()).toBeVisible();
  await expect(timer).toContainText("0.1 /");

  await viewer.button("25×").click();
  await viewer.button("Go").click();
  await expect(viewer.button("Run it again")).toBeVisible();
  await expect(timer).toContainText("3.0 /");
  await expect(viewer.control("Measures")).toContainText("Rovers alive400");

  await viewer.button("0.2×").click();
  await viewer.button("Start again").click();
  await expect(timer).toContainText(/^0\.\d \//);
  child.kill();
  await expect(viewer.alert).toContainText("no longer answers");
});
