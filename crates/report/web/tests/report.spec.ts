// The report as a file.

import { pathToFileURL } from "node:url";

import { expect, test } from "./desk";
import { rowsOf, saved } from "./figures";

const MARKUP = "=1+1</script><img src=x onerror=alert(1)>";
const STUDY = `
generations = 5
champions.every = 2
analysis = { trials = 2, milestones = 3 }
[world]
kind = "contest"
seconds = 1
start_distance = 1
objects = [{ name = "block", size = [0.2, 0.2, 0.2], position = [0, 2] }]
[populations.evolved]
size = 6
body.kind = "graph"
brain.kind = "neural-graph"
[populations.designed]
size = 6
body.kind = "pioneer"
brain.kind = "recurrent"
search.survival = 0.5
`;

test("a report opens offline with the finding, and its figures have the data of the tables", async ({
  desk,
  viewer,
  context,
}) => {
  desk.write("s.toml", STUDY);
  const said = desk.run("run", "s.toml", "--out=r", "--replicates=6");
  const [{ page }, address, requests] = [
    viewer,
    pathToFileURL(desk.path("r/report.html")).href,
    [] as string[],
  ];
  context.on("request", (request) => requests.push(request.url()));
  await context.setOffline(true);
  await page.goto(address);
  await expect(page.getByRole("note")).toHaveText(said.split("\n\n")[0].replaceAll("\n", " "));
  const titles = [
    "Outcome",
    "Every evaluation",
    "Ratings",
    "Master tournament",
    "Champion bouts: best against all",
  ];
  titles.push(
    "CIAO: evolved against designed",
    "Parent-offspring correlation",
    "Champions' paths from above",
    "Its body",
    "Its brain",
  );
  for (const name of titles)
    await expect(page.getByRole("figure", { name, exact: true }).locator("svg")).toBeVisible();
  await expect(page.getByRole("table", { name: "Its audit" })).toContainText("a tenth of the time step");
  const cuts = await page.getByRole("table", { name: "Each sensor and motor cut" }).locator("tbody tr").all();
  expect(cuts.length).toBeGreaterThan(0);
  for (const row of cuts) {
    const [, intact, cut] = await row.getByRole("cell").allTextContents();
    const [score, change = 0] = cut
      .replace("−", "-")
      .match(/[-+]?[\d.]+/g)!
      .map(Number);
    expect(Math.abs(Number(intact) + change - score), "to within their rounding").toBeLessThan(0.016);
  }
  await expect(page.locator("#Methods")).toContainText(/Mann-Whitney.*rabbitstew run study.toml/s);

  const figure = page.getByRole("figure", { name: "Best score" });
  const points = rowsOf(await saved(page, figure, "CSV"));
  const table = rowsOf(desk.read("r/generations.csv").toString());
  expect(points.filter((it) => it.row === "run")).toHaveLength(table.length);
  for (const { population, replicate, generation, best } of table) {
    const point = points.find(
      (it) => it.series === population && it.replicate === replicate && it.generation === generation,
    );
    expect(Number(point!["best score"])).toBeCloseTo(Number(best), 3);
  }
  const svg = await saved(page, figure, "SVG");
  const drawn = await page.evaluate((text) => {
    const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    return [
      root.tagName,
      root.querySelectorAll("[aria-label=line] > path").length,
      root.querySelectorAll("[aria-label=area] path").length,
    ];
  }, svg);
  expect(drawn, "twelve runs, two medians and two bands").toEqual(["svg", 14, 2]);

  const replay = page.frameLocator("iframe").getByRole("heading", { level: 1 });
  await expect(replay).toHaveText("evolved champion, generation 5");
  await expect(page.frameLocator("iframe").getByRole("button", { name: "Share" })).toHaveCount(0);
  await page.getByLabel("Generation", { exact: true }).fill("1");
  await expect(replay).toHaveText("evolved against designed, generation 2");
  await page.getByLabel("Arm", { exact: true }).selectOption("designed");
  await page.getByRole("button", { name: "Its best champion" }).click();
  await expect(replay).toHaveText("designed champion, generation 5");
  expect(requests.filter((it) => !/^(blob|data):/.test(it))).toEqual([address]);
});

test("a sweep's values stay text in the page and its files, and one condition can be chosen", async ({
  desk,
  viewer: { page },
}) => {
  desk.write("s.toml", `${STUDY}[sweep]\n"world.objects.0.name" = [${JSON.stringify(MARKUP)}, "plain"]`);
  desk.run("run", "s.toml", "--out=r", "--set=analysis.audit=false");
  await page.goto(pathToFileURL(desk.path("r/report.html")).href);
  await expect(page.getByRole("note")).toContainText("too few to claim anything");
  await expect(page.getByRole("table", { name: "Outcomes" })).toContainText(MARKUP);
  await expect(page.locator("img")).toHaveCount(0);
  const sweep = page.getByRole("figure", { name: "Outcome by world.objects.0.name" });
  expect(await saved(page, sweep, "CSV")).toContain(`,'${MARKUP},`);
  expect(await saved(page, page.getByRole("figure", { name: "Mean score" }), "SVG")).not.toContain("<img");

  await page.getByLabel("Condition", { exact: true }).selectOption("name = plain");
  await expect(page.getByRole("figure", { name: "Mean score" })).not.toContainText(MARKUP);
});
