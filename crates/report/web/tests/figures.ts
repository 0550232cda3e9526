// The files that a report's figures are saved as.

import { readFileSync } from "node:fs";

import { expect, type Locator, type Page } from "@playwright/test";

export function rowsOf(text: string) {
  const [columns, ...rows] = text
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(row.map((cell, index) => [columns[index], cell])));
}

export async function saved(page: Page, figure: Locator, format: string) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    figure.getByRole("button", { name: format }).click(),
  ]);
  return readFileSync(await download.path(), "utf8");
}

export function figureOf(page: Page, name: RegExp) {
  const figure = page.getByRole("figure", { name }).first();
  return { figure, points: figure.locator("svg").getByRole("button") };
}

/** That the point alone is marked, and that the player beside it has its replay. */
export async function expectPlaying(page: Page, point: Locator) {
  await expect(point).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator("svg").getByRole("button", { pressed: true })).toHaveCount(1);
  const player = page.getByTitle(/^Replay from/).contentFrame();
  const shown = () =>
    player.locator("body").evaluate(() => new URLSearchParams(location.hash.slice(1)).get("show"));
  await expect.poll(() => shown().catch(() => undefined)).toBe(await point.getAttribute("data-replay"));
  await expect(player.getByRole("main")).toHaveAttribute("aria-busy", "false");
  await expect(player.getByLabel("Time", { exact: true })).toBeVisible();
  await expect(player.getByRole("alert")).toHaveCount(0);
}
