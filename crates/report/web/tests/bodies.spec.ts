// Bodies that evolve are drawn in a contact sheet, a family tree and the cells of an archive, and each can be watched.

import { pathToFileURL } from "node:url";

import { expect, test } from "./desk";
import { expectPlaying, figureOf, rowsOf, saved } from "./figures";

test("each robot of a sheet, a tree and an archive has its picture, and a click plays it", async ({
  desk,
  viewer: { page },
}) => {
  const axes = '[{measure="limbs",range=[0,1],cells=4},{measure="symmetry",range=[0,1],cells=3}]';
  const robots = ["size=10", `search={kind="map-elites",axes=${axes}}`, "learning.steps=1"];
  const sets = ["world.seconds=0.5", "analysis={trials=1,audit=false}"];
  sets.push(...robots.map((it) => `populations.robots.${it}`));
  desk.run(
    "run",
    "modular",
    "--out=r",
    "--generations=6",
    "--replicates=2",
    ...sets.map((it) => `--set=${it}`),
  );
  await page.goto(pathToFileURL(desk.path("r/report.html")).href);

  for (const name of [/^Champions' bodies/, /^Family tree/, /^Archive/]) {
    const { figure, points } = figureOf(page, name);
    const rows = rowsOf(await saved(page, figure, "CSV"));
    expect(rows.length).toBeGreaterThan(1);
    await expect(points).toHaveCount(rows.length);
    expect((await saved(page, figure, "SVG")).match(/href="data:image\/png/g)).toHaveLength(rows.length);
  }

  const { figure, points } = figureOf(page, /^Family tree/);
  const rows = rowsOf(await saved(page, figure, "CSV"));
  const boxOf = async (id: string) => (await figure.getByLabel(`robot ${id},`).boundingBox())!;
  for (const { id, ancestor } of rows.filter((it) => it.ancestor))
    expect((await boxOf(id)).y).toBeGreaterThan((await boxOf(ancestor)).y);
  const corners = await Promise.all(rows.map(async ({ id }) => JSON.stringify(await boxOf(id))));
  expect(new Set(corners).size).toBe(rows.length);
  await points.last().click();
  await expectPlaying(page, points.last());

  for (const name of ["Mean symmetry", "Mean gain from learning"])
    await expect(page.getByRole("figure", { name }).locator("svg")).toBeVisible();
});
