// In a Pareto front and in an archive, each point is a robot that can be watched.

import { randomBytes } from "node:crypto";
import { readdirSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { type Desk, expect, test } from "./desk";
import { expectPlaying, figureOf, rowsOf, saved } from "./figures";

/** Runs a search into the folder `r`, and returns the address of its report. */
function evolve(desk: Desk, search: string, ...more: string[]) {
  const sets = ["populations.caterpillar.size=12", "analysis.audit=false"];
  sets.push(`populations.caterpillar.search={kind="${search}"}`);
  desk.run("run", "caterpillar", "--out=r", "--generations=3", ...sets.map((it) => `--set=${it}`), ...more);
  return pathToFileURL(desk.path("r/report.html")).href;
}

test("a front has every run, and the dots of the first play offline", async ({
  desk,
  viewer: { page },
  context,
}) => {
  const address = evolve(desk, "nsga2", "--replicates=2");
  await context.setOffline(true);
  await page.goto(address);
  const { figure, points } = figureOf(page, /^Pareto front/);
  const rows = rowsOf(await saved(page, figure, "CSV"));
  expect(Object.keys(rows[0])).toEqual(["series", "replicate", "score", "(-energy)", "replay"]);
  const [first, second] = ["1", "2"].map((replicate) => rows.filter((it) => it.replicate === replicate));
  expect(second.length).toBeGreaterThan(0);
  expect(rows.filter((it) => it.replay)).toEqual(first);
  await expect(points).toHaveCount(first.length);
  expect((await saved(page, figure, "SVG")).match(/<circle/g)).toHaveLength(rows.length);

  // Dots may overlap, and the last is on top.
  await points.last().hover();
  await expect(figure.locator("p")).toHaveText((await points.last().getAttribute("aria-label"))!);
  await points.last().click();
  await expectPlaying(page, points.last());
  await page.keyboard.press("Home");
  await page.keyboard.press("Enter");
  await expectPlaying(page, points.first());
});

test("every cell of an archive can be reached by keyboard, and its files have them all", async ({
  desk,
  viewer: { page },
}) => {
  await page.goto(evolve(desk, "map-elites"));
  const { figure, points } = figureOf(page, /^Archive/);
  const rows = rowsOf(await saved(page, figure, "CSV"));
  await expect(points).toHaveCount(rows.length);
  const svg = await saved(page, figure, "SVG");
  expect(svg).toContain('aria-label="legend"');
  for (const { score, replay } of rows) {
    expect(svg).toContain(`: score ${score}</title>`);
    expect(desk.json(`r/${replay}`).frames.length).toBeGreaterThan(1);
  }

  await figure.getByRole("button", { name: "CSV" }).focus();
  for (const [index, point] of (await points.all()).entries()) {
    await page.keyboard.press(index === 0 ? "Tab" : "ArrowRight");
    await expect(point).toBeFocused();
    await expect(point).toHaveAccessibleName(/ to .*: score /);
    await expect(figure.locator("p")).toHaveText((await point.getAttribute("aria-label"))!);
  }
  await page.keyboard.press("Enter");
  await expectPlaying(page, points.last());
});

test("a report that has no room for every replay says which it has, and keeps its slider", async ({
  desk,
  viewer: { page },
}) => {
  const address = evolve(desk, "map-elites", "--set=champions.every=1");
  const { figure, points } = figureOf(page, /^Archive/);
  const names = readdirSync(desk.path("r/replays")).map((it) => `replays/${it}`);
  const [unfilmed, ...elites] = names.filter((it) => /-e\d/.test(it));
  const first = names.find((it) => it.endsWith("-r1-g0001.json"))!;
  // Noise cannot be compressed, so two of these fill the page.
  for (const name of [first, ...elites])
    desk.write(`r/${name}`, {
      ...desk.json(`r/${name}`),
      noise: randomBytes(name === first ? 9e6 : 3e6).toString("base64"),
    });
  rmSync(desk.path(`r/${unfilmed}`));
  desk.run("report", "r");
  await page.goto(address);

  const stall = page.locator(".stall");
  await expect(stall).toContainText("one of the 2 cells with a dot");
  await expect(figure.locator("[aria-label=dot] circle")).toHaveCount(2);
  await expect(points).toHaveCount(elites.length + 1);
  const rows = rowsOf(await saved(page, figure, "CSV")).filter((it) => it.replay);
  rows.sort((a, b) => Number(b.score) - Number(a.score));
  const cell = (replay: string) => figure.locator(`[data-replay="${replay}"]`);
  await cell(rows[2].replay).click();
  await expect(stall).toContainText(`no room for the replay ${rows[2].replay}`);
  await cell("").click();
  await expect(stall).toContainText("kept no replay of this robot");
  await cell(rows[0].replay).click();
  await expectPlaying(page, cell(rows[0].replay));

  const slider = page.getByLabel("Generation", { exact: true });
  await slider.fill("0");
  await expect(page.locator("#Champions")).toContainText(`no room for the replay ${first}`);
  await slider.fill("1");
  await expect(page.frameLocator("#Champions iframe").getByRole("heading", { level: 1 })).toContainText(
    "generation 2",
  );
});

test("the live page plays a cell from its server", async ({ desk, viewer: { page } }) => {
  evolve(desk, "map-elites");
  const { address } = await desk.view(["r"]);
  await page.goto(`${address}report`);
  const { points } = figureOf(page, /^Archive/);
  for (const point of [points.first(), points.last()]) {
    await point.click();
    await expectPlaying(page, point);
  }
});

test("a cell that is chosen while another is loading is the one that plays", async ({
  desk,
  viewer: { page },
}) => {
  evolve(desk, "map-elites");
  const held: (() => Promise<void>)[] = [];
  await page.route(/replay\?name=.*%2De\d/, (route) => held.push(() => route.continue()));
  await page.goto(`${(await desk.view(["r"])).address}report`);
  const { points } = figureOf(page, /^Archive/);
  for (const [index, point] of [points.first(), points.last()].entries()) {
    await point.click();
    await expect.poll(() => held.length).toBe(index + 1);
  }
  const player = page.getByTitle(/^Replay from/).contentFrame();
  await held[0]();
  // Nothing shows when the first has been read, and rightly dropped.
  await page.waitForTimeout(2000);
  await held[1]();
  const replay = desk.json(`r/${await points.last().getAttribute("data-replay")}`);
  await expect(player.getByRole("heading", { level: 1 })).toHaveText(replay.name);
});
