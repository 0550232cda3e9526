// What makes a replay easy to read: shades, water, measures in words, and a speed that suits its length.

import { join } from "node:path";

import { expect, ROOT, test } from "./desk";
import { lineUp, RED, rolling } from "./logs";
import { blot, colorAt } from "./viewer";

type Picture = Parameters<typeof colorAt>[0];

const WATER = { scene: { ground: "none", water: true } };

function channels(picture: Picture, x: number, y: number) {
  return [...Buffer.from(colorAt(picture, x * picture.width, y * picture.height).slice(1), "hex")];
}

/** The pixels in the top third that are much lighter than one a little to their left. */
function motes({ width, height, data }: Picture) {
  const pixels = Array.from({ length: Math.floor(height / 3) * width }, (_, pixel) => pixel);
  return pixels.filter((it) => it % width >= 8 && data[4 * it] - data[4 * (it - 8)] > 40);
}

test("a robot's parts differ in shade but not in hue, unless that is switched off", async ({
  desk,
  viewer,
}) => {
  const log = lineUp(["a", "b", "c"], [0, -0.7, 0.7], [RED]);
  for (const object of log.objects) object.rabbitstew.contestant = 0;
  log.rabbitstew.contestants.length = 1;
  const page = desk.page({ "log.json": log });
  const colors = async (draw: string) => {
    await viewer.open(`${page}#camera=0,0,1&draw=${draw}`);
    const picture = await viewer.picture();
    const thirds = [0, 0.45, 0.55, 1];
    return [0, 1, 2].map((it) => {
      const { x, y } = blot(picture, "red", { left: thirds[it], right: thirds[it + 1] });
      return channels(picture, x, y);
    });
  };
  const gaps = (found: number[][]) => {
    const [light, own, dark] = found.map(([red, green, blue]) => red + green + blue);
    return [light - own, own - dark];
  };
  const shaded = await colors("shades");
  for (const [red, green, blue] of shaded) {
    expect(red).toBeGreaterThan(green + 70);
    expect(Math.abs(green - blue)).toBeLessThan(6);
  }
  for (const gap of gaps(shaded)) expect(gap).toBeGreaterThan(45);
  for (const gap of gaps(await colors(""))) expect(Math.abs(gap)).toBeLessThan(25);
});

test("motes stay still in the water, so they pass a camera that follows a swimmer", async ({
  desk,
  viewer,
}) => {
  const page = desk.page({ "log.json": { ...rolling(), rabbitstew: WATER } });
  const shareThatStays = async (follow: string) => {
    await viewer.open(`${page}#theme=dark&draw=&camera=0,5,1.6&t=0&follow=${follow}`);
    const before = motes(await viewer.picture());
    await viewer.seek(1);
    const after = new Set(motes(await viewer.picture()));
    expect(before.length).toBeGreaterThan(50);
    return before.filter((it) => after.has(it)).length / before.length;
  };
  expect(await shareThatStays("nothing")).toBeGreaterThan(0.95);
  expect(await shareThatStays("object:ball")).toBeLessThan(0.2);
});

test("side by side, a swimmer is in water and a walker is not", async ({ desk, viewer }) => {
  const champions = ["swim", "walk"].map((it) => join(ROOT, `crates/rabbitstew/gallery/${it}.json`));
  await viewer.page.setViewportSize({ width: 880, height: 450 });
  await viewer.open(`${desk.page(champions)}#draw=`);
  const picture = await viewer.picture();
  expect(blot(picture, "blue", { right: 0.5, margin: 12 }).share).toBeGreaterThan(0.4);
  expect(blot(picture, "blue", { left: 0.5, margin: 12 }).share).toBe(0);
});

test("measures have names in words and units, and an unknown one keeps its name", async ({
  desk,
  viewer,
}) => {
  const log = lineUp(["one"], [0]);
  Object.assign(log.rabbitstew.contestants[0], {
    measures: { late_speed: 0.5, "my_<i>own": 3 },
  });
  await viewer.open(desk.page({ "log.json": log }));
  await viewer.tab("Replays");
  await expect(viewer.control("Details")).toContainText("oneSpeed in the second half0.5 m/sMy <i>own3");
  await expect(viewer.page.getByTitle("late_speed")).toBeVisible();
});

test("a long trial opens fast and a short one in real time, until the user sets a speed", async ({
  desk,
  viewer,
}) => {
  const page = desk.page({ "long.json": { ...rolling(), timeStep: 900 / 8 }, "short.json": rolling(1) });
  const speed = viewer.control("Speed");
  await viewer.open(`${page}#show=long.json`);
  await expect(speed).toHaveValue("20");
  await viewer.page.keyboard.press("PageDown");
  await expect(speed).toHaveValue("1");
  await viewer.page.keyboard.press("PageUp");
  await expect(speed).toHaveValue("20");
  await viewer.enter({ Speed: 1 });
  await viewer.open(await viewer.link());
  await expect(speed).toHaveValue("1");
});
