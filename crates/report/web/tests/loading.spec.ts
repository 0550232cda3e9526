// Every way into the viewer ends in a picture.

import { PNG } from "pngjs";

import { expect, test } from "./desk";
import { GREEN, rolling } from "./logs";
import { blot, Viewer } from "./viewer";

test("the command that a run ends with shows its last bout, and offers the others", async ({
  desk,
  viewer,
}) => {
  const [, folder] = /rabbitstew view (.*)\n$/.exec(desk.evolve())!;
  await viewer.open((await desk.view([folder])).address);
  await expect(viewer.title).toHaveText("holistic against conventional, generation 4");
  const { contestants, seed } = desk.json("r/replays/holistic-vs-conventional-r1-g0004.json").rabbitstew;
  await expect(viewer.control("Contestants")).toHaveText(
    contestants.map((it) => `${it.name} ${it.score.toFixed(3)}`).join(""),
  );
  await expect(viewer.control("Details")).toContainText(`generation4replicate1seed${seed}`);
  // The orange robot starts on the left, and the blue one on the right.
  const picture = await viewer.picture();
  expect([
    blot(picture, "red", { margin: 40 }).x < 0.4,
    blot(picture, "blue", { margin: 40 }).x > 0.6,
  ]).toEqual([true, true]);

  await viewer.button("conventional-r1").click();
  await expect(viewer.title).toHaveText("conventional champion, generation 4");
});

test("a champion is run again to be shown", async ({ desk, viewer }) => {
  desk.evolve();
  await viewer.open((await desk.view(["r/champions"])).address);
  await viewer.button("holistic-r1").click();
  const [{ score }] = desk.json("r/replays/holistic-r1.json").rabbitstew.contestants;
  await expect(viewer.control("Contestants")).toContainText(`holistic ${score.toFixed(3)}`);
});

test("an exported page plays and exports offline, and makes no request", async ({
  desk,
  viewer,
  context,
}) => {
  const long = { ...rolling(), frames: Array(4000).fill(rolling().frames).flat() };
  const empty = (desk.page(), desk.read("page.html").length);
  const address = desk.page({ "long.json": long });
  expect(desk.read("page.html").length - empty).toBeLessThan(desk.read("long.json").length / 20);

  const requests: string[] = [];
  context.on("request", (request) => requests.push(request.url()));
  await context.setOffline(true);
  await viewer.open(`${address}#range=0,0.1`);
  expect(blot(await viewer.picture(), "red").share).toBeGreaterThan(0.001);
  await viewer.tab("Export");
  await viewer.enter({ Width: 320, Height: 180, Columns: 1, Panels: 1 });
  for (const format of ["PNG", "MP4", "WebM", "Filmstrip", "GLB", "Edited log"]) await viewer.export(format);
  await viewer.link();
  expect(requests.filter((it) => !/^(blob|data):/.test(it)).map((it) => it.split("#")[0])).toEqual([address]);
});

test("a page on a static host opens ?log=, here or on a host that allows it", async ({ desk, viewer }) => {
  desk.page({ "own.json": rolling(1) });
  desk.write("logs/a+b c.json", rolling(2));
  const [home, open, closed] = [
    await desk.host(),
    await desk.host({ "access-control-allow-origin": "*" }),
    await desk.host(),
  ];
  for (const log of ["logs/a+b%20c.json", encodeURIComponent(`${open}logs/a+b c.json`)]) {
    await viewer.open(`${home}page.html?log=${log}`);
    await expect(viewer.title).toHaveText("Rolling at 2");
  }
  await viewer.open(`${home}page.html?log=${closed}own.json`);
  await expect(viewer.alert).toContainText("CORS");
  await viewer.open(`${home}page.html?log=lost.json`);
  await expect(viewer.alert).toHaveText("lost.json: could not be fetched: 404 Not Found");
});

test("Review's gh: form asks GitHub for the raw file", async ({ desk, viewer, page }) => {
  const asked: string[] = [];
  await page.route(/^https:/, (route) => {
    asked.push(route.request().url());
    return route.fulfill({ json: rolling(), headers: { "access-control-allow-origin": "*" } });
  });
  await viewer.open(`${desk.page()}?log=gh:user/repository/main/logs/a.json`);
  await expect(viewer.title).toHaveText("Rolling at 2");
  expect(asked).toEqual(["https://raw.githubusercontent.com/user/repository/main/logs/a.json"]);
});

test("dropped files open together", async ({ desk, viewer, page }) => {
  await viewer.open(desk.page());
  const dataTransfer = await page.evaluateHandle(
    (logs) => {
      const transfer = new DataTransfer();
      for (const log of logs) transfer.items.add(new File([JSON.stringify(log)], "log.json"));
      return transfer;
    },
    [rolling(1), rolling(2, GREEN)],
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await expect(viewer.title).toHaveText("Rolling at 1");
  const picture = await viewer.picture();
  expect([blot(picture, "red").x < 0.5, blot(picture, "green").x > 0.5]).toEqual([true, true]);
});

test("it plays in a sandboxed frame of another site", async ({ desk, page, viewer }) => {
  desk.page({ "log.json": rolling() });
  desk.write(
    "outer.html",
    `<iframe sandbox="allow-scripts" width=560 height=400 src="${await desk.host()}page.html#t=1&theme=dark">`,
  );
  await viewer.page.goto(`${await desk.host()}outer.html`);
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Next frame" }).click();
  await expect(frame.getByRole("timer")).toContainText("1.25");
  await frame.getByRole("button", { name: "Light theme" }).click();
  await expect
    .poll(async () => blot(PNG.sync.read(await page.screenshot()), "red").share)
    .toBeGreaterThan(0.001);
});

test("on a phone all the controls fit, and fingers orbit and zoom", async ({ desk, browser }) => {
  const viewer = await Viewer.onPhone(browser);
  const { page } = viewer;
  await viewer.open(desk.page({ "log.json": rolling() }));
  for (const button of await page.getByRole("button").all())
    await expect(button).toBeInViewport({ ratio: 1 });

  const drag = async (...paths: [number, number][]) => {
    await viewer.swipe(300, ...paths);
    return /camera=([^&]*)/
      .exec(await viewer.link())![1]
      .split(",")
      .map(Number);
  };
  expect((await drag([100, 200]))[0]).toBeLessThan(0);
  expect((await drag([140, 100], [220, 260]))[2]).toBeCloseTo(0.5, 1);

  await viewer.button("Panel").tap();
  expect((await viewer.picture()).width).toBe(360);
  await page.context().close();
});
