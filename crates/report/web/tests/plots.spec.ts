// Plots and the figures beside them can be read, and agree with the picture.

import type { Locator } from "@playwright/test";
import { PNG } from "pngjs";

import { expect, test } from "./desk";
import { lineUp, rolling } from "./logs";
import { blot, Viewer } from "./viewer";

/** The colour and dashes of each curve. */
function strokes(figure: Locator) {
  return figure
    .locator(".timeline .curve")
    .evaluateAll((all) =>
      all.map((it) => ({ color: it.getAttribute("stroke"), dashes: it.getAttribute("stroke-dasharray") })),
    );
}

/** The number of lines that an element's text takes. */
function countLines(element: Element) {
  const range = document.createRange();
  range.selectNodeContents(element);
  return new Set([...range.getClientRects()].map((it) => it.top)).size;
}

const at = (x: number, z = 0) => ({ ball: { t: [x, 0.4, z] } });
for (const [motion, frames, speeds] of [
  ["round corners", [at(0), at(1), at(1, 1), at(0, 1), at(0)], [4, 4, 4, 4, 4]],
  [
    "whose logger skips small moves",
    [at(0), {}, {}, at(0.03), {}, at(0.05), {}, {}, at(0.08), {}],
    Array(10).fill(0.04),
  ],
  ["that rests between moves", [at(0), at(1), {}, {}, at(2), {}, {}], [4, 0, 0, 4, 0, 0, 0]],
] as const) {
  test(`the speed of an object ${motion} is its true speed`, async ({ desk, viewer, page }) => {
    await viewer.open(desk.page({ "log.json": { ...rolling(), frames } }));
    for (const [frame, speed] of speeds.entries()) {
      await viewer.seek(frame / 4);
      await expect(page.getByRole("figure", { name: "speed" }).locator("b")).toHaveText(String(speed));
    }
  });
}

test("a plot has a time axis, and shows a curve at its maximum whole @firefox", async ({
  desk,
  viewer,
  page,
}) => {
  await viewer.open(desk.page({ "log.json": lineUp(["one", "two"], [-1, 1]) }));
  const level = page.getByRole("figure", { name: "level" });
  const area = PNG.sync.read(await level.locator(".timeline").screenshot());
  const [middle, top] = (["red", "blue"] as const).map((colour) => blot(area, colour, { margin: 40 }));
  expect(top.y * area.height).toBeGreaterThan(3);
  expect(top.share / middle.share).toBeGreaterThan(0.6);

  const times = level.getByRole("group", { name: "Time axis" }).locator("span");
  await expect(times).toHaveText(["0 s", "2", "4", "6", "8"]);
  const { x, y, width } = (await times.nth(3).boundingBox())!;
  await page.mouse.click(x + width / 2, y - 20);
  expect(await viewer.time()).toBeCloseTo(6, 1);
});

test("nine replays have curves that differ, ghosts in their own colours, and all in the legend", async ({
  desk,
  viewer,
  page,
}) => {
  const writings = await viewer.readCanvases();
  const numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  const logs = numbers.map((it) => [`${it}.json`, { ...lineUp(["one"], [it]), name: `log ${it}` }]);
  await viewer.open(`${desk.page(Object.fromEntries(logs))}#focus=3`);
  const level = page.getByRole("figure", { name: "level" });
  expect(new Set((await strokes(level)).map((it) => JSON.stringify(it))).size).toBe(9);
  for (const number of numbers) await expect(level.getByTitle(`${number}: one`)).toBeInViewport({ ratio: 1 });

  await page.keyboard.press("g");
  await viewer.picture();
  const written = await writings();
  const colors = numbers.map((it) => written.get(`${it}: one`)!.dot);
  expect([new Set(colors).size, colors[2]]).toEqual([9, "#ff0000"]);
  expect((await strokes(level)).map((it) => it.color)).toEqual(colors);
});

test("names are never read as colours", async ({ desk, viewer, page }) => {
  const writings = await viewer.readCanvases();
  await viewer.open(desk.page({ "log.json": lineUp(["blue", "red", "none"], [-1, 0, 1]) }));
  await viewer.picture();
  const [written, colors] = [await writings(), ["#ff0000", "#0000ff", "#ff0000"]];
  expect(["blue", "red", "none"].map((name) => written.get(name)!.dot)).toEqual(colors);
  expect((await strokes(page.getByRole("figure", { name: "level" }))).map((it) => it.color)).toEqual(colors);
  await expect(viewer.control("Contestants").locator(".swatch").first()).toHaveCSS(
    "background-color",
    "rgb(255, 0, 0)",
  );
});

test("no number breaks across lines @firefox", async ({ desk, viewer }) => {
  const log = lineUp(["one"], [0]);
  const measures = {
    distance_from_goal: 0.18,
    a_very_long_name_that_fills_a_line_of_the_panel: -123456,
    share: 1.5,
  };
  Object.assign(log.rabbitstew.contestants[0], { measures });
  await viewer.open(desk.page({ "log.json": log }));
  await viewer.tab("Replays");
  for (const value of Object.values(measures))
    expect(
      await viewer.control("Details").getByText(String(value), { exact: true }).evaluate(countLines),
    ).toBe(1);
});

test("on a phone the title is whole, a swipe scrolls the plots, and a tap seeks", async ({
  desk,
  browser,
}) => {
  const viewer = await Viewer.onPhone(browser);
  const log = { ...lineUp(["one"], [0]), name: "holistic against conventional, generation 400" };
  await viewer.open(`${desk.page({ "log.json": log })}#t=1&select=one`);
  expect(
    await viewer.title.evaluate((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]),
  ).toEqual([0, 0]);

  await viewer.button("Plots").tap();
  const plots = viewer.page.getByRole("region", { name: "Plots" });
  const { x, y, width, height } = (await plots.locator(".timeline").first().boundingBox())!;
  await viewer.page.touchscreen.tap(x + width / 2, y + height / 2);
  await expect.poll(() => viewer.time()).toBeCloseTo(4, 0);
  const time = await viewer.time();
  await viewer.swipe(y + height / 2, [x + width - 5, x + 5]);
  await expect.poll(() => plots.evaluate((it) => it.scrollLeft)).toBeGreaterThan(50);
  expect(await viewer.time()).toBe(time);
  await viewer.page.context().close();
});
