// `rabbitstew view` with no path opens on cards, each of which plays a champion.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import type { Gallery } from "../src/gallery/cards";
import { BODY_MEASURES, SWARM_MEASURES } from "../src/replay/measures";
import { expect, ROOT, test } from "./desk";
import { rolling } from "./logs";
import { Viewer } from "./viewer";

const stored = (stem: string) =>
  JSON.parse(readFileSync(join(ROOT, "crates/rabbitstew/gallery", `${stem}.json`), "utf8"));
const INDEX: { command: string; runs: number; champions: string[] }[] = stored("index");
const STEMS = INDEX.flatMap((it) => it.champions);

function card(page: Page, name: string | RegExp) {
  return page.getByRole("listitem").filter({ has: page.getByRole("link", { name, exact: true }) });
}

/** Changes the gallery on its way from the server to the page. */
async function amend(page: Page, address: string, change: (gallery: Gallery) => void) {
  await page.route(address, async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace(
      /(?<=type="application\/json">).*?(?=<\/script>)/,
      (json) => {
        const contents = JSON.parse(json);
        change(contents.gallery);
        return JSON.stringify(contents).replaceAll("<", "\\u003c");
      },
    );
    await route.fulfill({ response, body });
  });
}

test("each champion has a card with a picture in either theme, its figures and its command", async ({
  desk,
  viewer,
}) => {
  const { page } = viewer;
  await page.goto((await desk.view([])).address);
  await expect(viewer.title).toHaveText("Rabbitstew gallery");
  await expect(page.getByRole("main")).toContainText(
    `of ${INDEX.reduce((sum, it) => sum + it.runs, 0)} runs`,
  );
  await expect(page.getByRole("heading", { level: 2 })).toHaveText([
    "Evolved bodies",
    "Designed bodies",
    "Soft robots",
    "Swarms",
  ]);
  await expect(page.getByRole("code")).toHaveText(INDEX.flatMap((it) => it.champions.map(() => it.command)));
  await expect(card(page, /^Walker/).first()).toContainText(`With ${stored("walk").measures.parts} parts`);
  await expect(card(page, "Lamp")).toContainText(/Hop to a mark.* [\d.]+\s[cm]?m from the mark/);

  const pictures = () =>
    page
      .locator("img")
      .evaluateAll((images: HTMLImageElement[]) =>
        Promise.all(images.map((image) => image.decode().then(() => image.src))),
      );
  const light = await pictures();
  await viewer.button("Dark theme").click();
  await expect(viewer.button("Light theme")).toBeVisible();
  expect(new Set([...light, ...(await pictures())]).size).toBe(2 * STEMS.length);
});

test("it says that champions were picked only if they were, and shows all text as text", async ({
  desk,
  viewer,
}) => {
  const [{ page }, { address }] = [viewer, await desk.view([])];
  const markup = "<b>bold</b> & </script>";
  let runs = 1;
  await amend(page, address, (gallery) => {
    const words = { name: markup, group: markup, task: markup, result: markup, command: markup };
    Object.assign(gallery, { runs, cards: [{ ...gallery.cards[0], ...words, runs, replicate: runs }] });
  });
  await page.goto(address);
  await expect(card(page, markup)).toHaveText(`${markup}${markup} ${markup}${markup}`);
  await expect(page.getByRole("main")).not.toContainText("best");
  runs = 12;
  await page.reload();
  await expect(page.getByRole("main")).toContainText(
    "the best and most varied champions of 12 runs, not typical",
  );
  await expect(card(page, markup)).toContainText("run 12");
});

test("a click plays a card, and both Back and the link return to the cards", async ({ desk, viewer }) => {
  const { page } = viewer;
  await page.goto((await desk.view([])).address);
  const lamp = card(page, "Lamp");
  await lamp.click({ position: { x: 100, y: 60 } });
  await expect(viewer.title).toHaveText("Lamp");
  await page.goBack();
  await expect(lamp).toBeInViewport();
  await page.goForward();
  await expect(viewer.title).toHaveText("Lamp");
  await page.getByRole("link", { name: "Gallery" }).click();
  await expect(viewer.title).toHaveText("Rabbitstew gallery");
});

test("the keyboard reaches a card, plays it and comes back", async ({ desk, viewer }) => {
  const { page } = viewer;
  await page.goto((await desk.view([])).address);
  await viewer.button("Dark theme").focus();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("listitem").first()).toHaveCSS("outline-style", "solid");
  await page.keyboard.press("Enter");
  await expect(viewer.title).toHaveText(/^Walker/);
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await expect(viewer.title).toHaveText("Rabbitstew gallery");
});

test("on a phone nothing sticks out, and a tap plays a card", async ({ desk, browser }) => {
  const viewer = await Viewer.onPhone(browser);
  const { page } = viewer;
  await page.goto((await desk.view([])).address);
  await expect(page.getByRole("listitem")).toHaveCount(STEMS.length);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await card(page, "Ball").tap();
  await expect(viewer.title).toHaveText("Ball");
  await expect(page.getByRole("link", { name: "Gallery" })).toBeInViewport({ ratio: 1 });
  await page.context().close();
});

test("a file of the user's opens from the cards, and Back returns to them", async ({ desk, viewer }) => {
  await viewer.page.goto((await desk.view([])).address);
  await viewer.choose(desk.write("mine.json", rolling()));
  await expect(viewer.title).toHaveText("Rolling at 2");
  await viewer.page.goBack();
  await expect(viewer.title).toHaveText("Rabbitstew gallery");
});

test("the viewer has words for every measure of every kind of world", () => {
  for (const stem of STEMS) {
    const { body, measures, world } = stored(stem);
    const known = body.kind === "rover" ? SWARM_MEASURES : BODY_MEASURES;
    // A study's own measures and scene terms go by their own text.
    const isOwn = (name: string) => name.includes("(") || name in (world.measures ?? {});
    expect(
      Object.keys(measures).filter((name) => !known.has(name) && !isOwn(name)),
      stem,
    ).toEqual([]);
  }
});
