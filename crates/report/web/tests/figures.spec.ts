// A report's figures can be read: each arm has one colour, each label is whole, and each caption is true.

import { pathToFileURL } from "node:url";

import type { Locator, Page } from "@playwright/test";

import { type Desk, expect, test } from "./desk";

const BALLS = '{ size = 4, body.kind = "ball", brain.kind = "dense" }';
const SMALL = `
generations = 3
analysis = { trials = 1, audit = false }
world = { kind = "push", seconds = 0.2 }
`;
const PALETTE = ["#e69f00", "#0072b2", "#009e73", "#cc79a7"];

async function open(desk: Desk, page: Page, study: string, ...flags: string[]) {
  desk.write("s.toml", study);
  desk.run("run", "s.toml", "--out=r", ...flags);
  await page.goto(pathToFileURL(desk.path("r/report.html")).href);
  return (name: string) => page.getByRole("figure", { name, exact: true });
}

/** Every colour of a figure's marks, or of its key, in the order of first use. */
async function colorsOf(figure: Locator, part: "marks" | "key") {
  await expect(figure.locator("svg")).toBeVisible();
  const groups = part === "key" ? ["key"] : ["line", "dot", "area", "bar"];
  const shapes = figure.locator(groups.map((it) => `[aria-label=${it}] :is(path, circle, rect)`).join());
  const paints = await shapes.evaluateAll((all) =>
    all
      .filter((it) => !it.closest("marker"))
      .map((it) => getComputedStyle(it))
      .map(({ stroke, fill }) => (stroke === "none" ? fill : stroke)),
  );
  return [...new Set(paints)].map(hexOf);
}

function hexOf(paint: string) {
  const parts = paint.match(/\d+/g)?.map((it) => Number(it).toString(16).padStart(2, "0"));
  return parts ? `#${parts.join("")}` : paint;
}

/** The labels that lie outside their figure, or on one another. */
function illegible(figure: Locator) {
  return figure.locator("svg").evaluate((svg) => {
    const [frame, texts] = [svg.getBoundingClientRect(), [...svg.querySelectorAll("text")]];
    const boxes = texts.map((it) => it.getBoundingClientRect());
    const isInside = (it: DOMRect) =>
      it.left > frame.left - 2 &&
      it.right < frame.right + 2 &&
      it.top > frame.top - 2 &&
      it.bottom < frame.bottom + 2;
    // A box is taller than its letters.
    const meet = (a: DOMRect, b: DOMRect) =>
      a !== b && a.left < b.right && b.left < a.right && a.top + 5 < b.bottom && b.top + 5 < a.bottom;
    const isLost = (box: DOMRect) => !isInside(box) || boxes.some((other) => meet(box, other));
    return texts.filter((_, index) => isLost(boxes[index])).map((it) => it.textContent);
  });
}

function ticksOf(figure: Locator, axis: string) {
  return figure.locator(`[aria-label="${axis}-axis tick label"] text`);
}

test("names are never read as colours", async ({ desk, viewer: { page } }) => {
  const populations = ["none", "transparent", "red", "blue"].map((name) => `populations.${name} = ${BALLS}`);
  const figure = await open(desk, page, SMALL + populations.join("\n"), "--replicates=6");
  for (const name of ["Outcome", "Best score", "Every evaluation", "Champions' paths from above"])
    expect(await colorsOf(figure(name), "marks"), name).toEqual(PALETTE);
  expect(await colorsOf(figure("Best score"), "key")).toEqual(PALETTE);
  for (const name of ["Outcome", "Best score"]) await expect(figure(name)).toContainText("95% interval");
  await expect(figure("Outcome").locator("[aria-label=bar] rect")).toHaveCount(4);
});

test("an arm keeps its colour in one condition and in its replays, and Champions follows the condition", async ({
  desk,
  viewer: { page },
}) => {
  const study = `${SMALL.replace('"push"', '"contest", warm_up = 1')}
    populations = { a = ${BALLS}, b = ${BALLS} }
    sweep."world.start_distance" = [1, 2]`;
  const figure = await open(desk, page, study);
  expect(await colorsOf(figure("Best score"), "marks")).toEqual(PALETTE);
  const cast = async () => {
    const robots = page
      .frameLocator("iframe")
      .getByRole("list", { name: "Contestants" })
      .getByRole("listitem");
    const pairs = await robots.evaluateAll((all) =>
      all.map((it) => [it.children[1].textContent, getComputedStyle(it.children[0]).backgroundColor]),
    );
    return Object.fromEntries(pairs.map(([name, color]) => [name, hexOf(color)]));
  };

  for (const address of [page.url(), `${(await desk.view(["r"])).address}report`]) {
    await page.goto(address);
    await expect.poll(() => cast().catch(() => ({}))).toEqual({ a: PALETTE[0], opponent: "#707070" });
    const arm = page.getByLabel("Arm", { exact: true });
    await arm.selectOption("b (start_distance = 1)");
    await page.getByLabel("Condition", { exact: true }).selectOption("start_distance = 2");
    await expect(arm).toHaveValue("b (start_distance = 2)");
    await expect.poll(() => colorsOf(figure("Best score"), "marks")).toEqual(PALETTE.slice(2));
    expect(await colorsOf(figure("Best score"), "key")).toEqual(PALETTE.slice(2));

    await expect.poll(() => cast().catch(() => ({}))).toEqual({ b: PALETTE[3], opponent: "#707070" });
    await expect(page.locator("#Champions")).toContainText("A training bout");
    await page.getByLabel("Generation", { exact: true }).fill("0");
    await expect.poll(() => cast().catch(() => ({}))).toEqual({ a: PALETTE[2], b: PALETTE[3] });
    await expect(page.locator("#Champions")).not.toContainText("A training bout");
  }
});

test(
  "in a sweep of three keys every label is whole, and no caption promises an interval",
  { tag: "@firefox" },
  async ({ desk, viewer: { page } }) => {
    const study = `${SMALL}populations.robots = ${BALLS}
    [sweep]
    "world.friction" = [0.5, 1.0]
    "world.control_period" = [0.05, 0.1]
    "populations.robots.search" = [
      { kind = "sims", survival = 0.25, mutation = 0.5, crossover = 0.25 },
      { kind = "tournament", entrants = 3, mutation = 2, crossover = 0.25 },
      { kind = "tournament", entrants = 2, mutation = 2, crossover = 0.25 },
    ]`;
    const figure = await open(desk, page, study, "--replicates=2");
    await page.getByLabel("Condition", { exact: true }).selectOption("All");
    const bare = (texts: string[]) => texts.map((it) => it.replace(/\s/g, ""));
    const arms = await page
      .getByRole("table", { name: "Outcomes" })
      .locator("td:first-child")
      .allTextContents();
    await expect(ticksOf(figure("Outcome"), "y")).toHaveCount(12);
    expect(bare(await ticksOf(figure("Outcome"), "y").allTextContents())).toEqual(bare(arms));
    const tables = figure("Outcome by populations.robots.search");
    for (const level of bare(await ticksOf(tables, "y").allTextContents())) expect(level).toMatch(/^\{.*\}$/);
    await expect(ticksOf(tables, "y")).toHaveCount(3);
    for (const it of [figure("Outcome"), tables, figure("Outcome by world.friction"), figure("Best score")]) {
      expect(await illegible(it)).toEqual([]);
      await expect(it).toContainText("An interval would need 6 runs.");
      await expect(it).not.toContainText("95%");
    }
    await expect(ticksOf(figure("Best score"), "x")).toHaveText(["1", "2", "3"]);
    await expect(ticksOf(figure("Distinct bodies"), "y")).toHaveText(["1"]);
  },
);
