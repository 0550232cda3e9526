// What is in the picture: every contestant and its label, on its own ground, and in an export what the screen showed.

import { PNG } from "pngjs";

import { expect, test } from "./desk";
import { BLUE, GREEN, lineUp, rolling } from "./logs";
import { blot, colorAt } from "./viewer";

test("another replay opens without the zoom and pan of the last, from the same angle", async ({
  desk,
  viewer,
}) => {
  const page = desk.page({ "a.json": rolling(), "b.json": rolling(1, GREEN) });
  for (const open of [
    () => viewer.button("b").click(),
    () => viewer.control("Compare b.json").check(),
    () => viewer.page.keyboard.press("PageDown"),
  ]) {
    await viewer.open(`${page}#show=a.json&camera=40,30,0.1,3,0,0`);
    expect(blot(await viewer.picture(), "red").share).toBe(0);
    await open();
    await expect.poll(async () => blot(await viewer.picture(), "green").share).toBeGreaterThan(0.001);
    expect(await viewer.link()).toMatch(/camera=40,30,1$/);
  }
});

test("side by side, each replay has its own ground and background, whichever is in focus", async ({
  desk,
  viewer,
}) => {
  const within = (scene: object) => ({ ...rolling(), rabbitstew: { scene } });
  const page = desk.page({
    "land.json": within({ ground: "plain", groundColor: [0, 1, 0] }),
    "water.json": within({ ground: "none", background: [0, 0, 1] }),
  });
  for (const focus of [1, 2]) {
    await viewer.open(`${page}#focus=${focus}&draw=`);
    await viewer.button("Panel").click();
    const picture = await viewer.picture();
    expect(blot(picture, "green", { right: 0.5, top: 0.9 }).share).toBeCloseTo(0.05, 2);
    expect(colorAt(picture, 0.75 * picture.width, picture.height - 5)).toBe("#0000ff");
  }
});

test("from any angle, both contestants are whole and labelled", async ({ desk, viewer }) => {
  const writings = await viewer.readCanvases();
  const page = desk.page({ "log.json": lineUp(["one", "two"], [-3, 3]) });
  for (const angle of ["90,22", "90,89", "-60,50", "90,-60"]) {
    await viewer.open(`${page}#camera=${angle},1`);
    const [picture, written] = [await viewer.picture(), await writings()];
    for (const colour of ["red", "blue"] as const) {
      const [whole, margin] = [blot(picture, colour, { margin: 30 }).share, 30];
      expect(whole, angle).toBeGreaterThan(0.0005);
      expect(blot(picture, colour, { top: 0.003, bottom: 0.997, margin }).share, angle).toBe(whole);
    }
    for (const name of ["one", "two"]) expect(written.get(name)!.top, angle).toBeGreaterThan(0);
  }
});

test("a heap of labels stays within the picture and apart, in a filmstrip too", async ({ desk, viewer }) => {
  const writings = await viewer.readCanvases();
  const names = Array.from({ length: 14 }, (_, index) => `robot-${index}`);
  await viewer.open(desk.page({ "log.json": lineUp(names, Array(14).fill(0)) }));
  await viewer.tab("Export");
  await viewer.enter({ Width: 1200, Height: 800, Panels: 2, Columns: 2 });
  await viewer.picture();
  const onScreen = await writings();
  await viewer.export("Filmstrip");
  for (const written of [onScreen, await writings()]) {
    const boxes = names.map((name) => written.get(name)!);
    for (const box of boxes) {
      expect(Math.min(box.left, box.top, box.width - box.right, box.height - box.bottom)).toBeGreaterThan(0);
      const met = boxes.filter(
        (it) => it.left < box.right && box.left < it.right && it.top < box.bottom && box.top < it.bottom,
      );
      expect(met).toEqual([box]);
    }
  }
});

test("while an export is set up, the screen has its shape and shows just what it will", async ({
  desk,
  viewer,
}) => {
  await viewer.open(
    `${desk.page({ "log.json": lineUp(["one", "two"], [-1, 1], [GREEN, BLUE]) })}#camera=0,20,0.8&draw=`,
  );
  await viewer.tab("Objects");
  const { width: whole } = await viewer.picture();
  await viewer.tab("Export");
  for (const [Width, Height] of [
    [300, 400],
    [900, 200],
  ]) {
    await viewer.enter({ Width, Height });
    const [screen, picture] = [await viewer.picture(), PNG.sync.read(await viewer.export("PNG"))];
    expect(screen.width / screen.height / (Width / Height)).toBeCloseTo(1, 1.5);
    const { x, y, share } = blot(screen, "green");
    expect(blot(picture, "green")).toEqual({
      x: expect.closeTo(x),
      y: expect.closeTo(y),
      share: expect.closeTo(share),
    });
  }
  await viewer.enter({ Width: 0 });
  expect((await viewer.picture()).width).toBe(whole);
  await viewer.button("Filmstrip").click();
  await expect(viewer.alert).toContainText("from 16 to 8192, and this one would be 0 by 200.");
});
