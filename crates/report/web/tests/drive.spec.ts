// `rabbitstew drive` puts a person in the brain's place. The ball has two effectors: forward, and left.

import { once } from "node:events";

import { type Desk, expect, test } from "./desk";
import type { Viewer } from "./viewer";

/** Opens a trial of so many seconds, and waits until it is ready for the first key. */
async function drive(desk: Desk, viewer: Viewer, seconds: number) {
  const served = await desk.serve(["drive", "ball", "--no-open", `--set=world.seconds=${seconds}`]);
  const { page } = viewer;
  await viewer.open(served.address);
  const [notice, sliders] = [page.getByRole("status"), page.getByRole("slider")];
  await expect(notice).toContainText("to begin");
  return {
    ...served,
    notice,
    sliders,
    time: async () => parseFloat(await page.getByRole("timer").innerText()),
    measure: async (name: string) =>
      parseFloat(await notice.getByTitle(name, { exact: true }).locator("dd").innerText()),
    /** Waits for a step that carries these values. */
    sends: (...effectors: number[]) =>
      page.waitForRequest(
        (it) => it.url().endsWith("/step") && it.postDataJSON().effectors.join() === effectors.join(),
        { timeout: 30_000 },
      ),
  };
}

test("a trial waits for the first key, ends with its measures, and can be watched and driven again", async ({
  desk,
  viewer,
}) => {
  const { notice, time, measure } = await drive(desk, viewer, 1);
  const { keyboard } = viewer.page;
  await viewer.picture();
  expect(await time()).toBe(0);

  await keyboard.down("ArrowUp");
  const forward = await measure("forward");
  await keyboard.up("ArrowUp");
  expect(forward).toBeGreaterThan(0.01);
  expect(await time()).toBeCloseTo(1, 1);

  await viewer.button("Watch the replay").click();
  await expect(viewer.control("Time")).toBeVisible();
  // The controls show before the replay has been read.
  await expect(async () => {
    await keyboard.press("End");
    expect(await viewer.time()).toBeCloseTo(1, 1);
  }).toPass();
  const log = JSON.parse((await viewer.export("Edited log")).toString());
  expect(log.rabbitstew.contestants[0].measures.forward).toBeCloseTo(forward, 1);

  await viewer.button("Drive again").click();
  await expect(notice).toContainText("to begin");
  expect(await time()).toBe(0);
  await keyboard.down("KeyA");
  expect(await measure("forward")).toBeLessThan(-0.01);
});

test("keys, arrows and sliders add up, and the viewer's shortcuts keep out of their way", async ({
  desk,
  viewer,
}) => {
  const { sliders, sends } = await drive(desk, viewer, 100);
  const { page } = viewer;
  const before = await viewer.picture();
  await expect(sliders).toHaveCount(2);
  await Promise.all([sends(0.5, 0), sliders.first().fill("0.5")]);
  await sliders.first().blur();
  for (const [act, key, ...effectors] of [
    ["down", "KeyA", -1, 0],
    ["up", "KeyA", 0.5, 0],
    ["down", "ArrowUp", 1, 0],
    ["down", "ArrowRight", 1, -1],
    ["up", "ArrowUp", 0.5, -1],
    ["down", "KeyW", 0.5, 0],
    ["up", "ArrowRight", 0.5, 1],
    ["press", "KeyA", -1, 1],
  ] as const) {
    await Promise.all([sends(...effectors), page.keyboard[act](key)]);
  }
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await sends(0.5, 0);

  await page.keyboard.press("KeyD");
  await expect(viewer.button("Dark theme")).toBeVisible();
  await page.keyboard.press("Space");
  await expect(viewer.button("Go on")).toBeVisible();
  expect((await viewer.picture()).data.equals(before.data)).toBe(false);
});

test("it runs no faster than it is told, a step at a time, and stops when paused or hidden", async ({
  desk,
  viewer,
}) => {
  const { notice, time } = await drive(desk, viewer, 100);
  const { page } = viewer;
  await page.evaluate(() => {
    const [plain, counts] = [fetch, { open: 0, most: 0 }];
    const counted: typeof fetch = (...words) => {
      counts.most = Math.max(counts.most, ++counts.open);
      return plain(...words).finally(() => counts.open--);
    };
    Object.assign(window, { fetch: counted, counts });
  });
  await viewer.button("0.25×").click();
  const start = Date.now();
  await page.keyboard.press("KeyQ");
  await expect.poll(time).toBeGreaterThan(0.3);
  await viewer.button("Pause").click();
  await viewer.picture();
  const paused = await time();
  expect(paused).toBeLessThan((0.25 * (Date.now() - start)) / 1000 + 0.05);
  await page.keyboard.press("KeyQ");
  await viewer.picture();
  expect(await time()).toBe(paused);

  await page.keyboard.press("Space");
  await expect.poll(time).toBeGreaterThan(paused);
  await page.keyboard.press("Backspace");
  await expect(notice).toContainText("to begin");
  expect(await time()).toBe(0);
  expect(await page.evaluate("counts.most")).toBe(1);

  await page.keyboard.press("KeyQ");
  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await expect(notice).toContainText("Paused");
});

test("each tab has a trial of its own", { tag: "@firefox" }, async ({ desk, viewer, context }) => {
  const { address, time } = await drive(desk, viewer, 100);
  const { page } = viewer;
  await page.keyboard.down("ArrowUp");
  await expect.poll(time).toBeGreaterThan(0.5);
  await page.keyboard.up("ArrowUp");
  await page.keyboard.press("Space");
  await expect(viewer.button("Go on")).toBeVisible();
  const paused = await time();

  const other = await context.newPage();
  await other.goto(address);
  await expect(other.getByRole("status")).toContainText("to begin");
  await other.close();
  const [answer] = await Promise.all([page.waitForResponse(/step$/), viewer.button("Go on").click()]);
  expect((await answer.json()).time).toBeGreaterThanOrEqual(paused - 0.005);
});

test("the server wants sound steps, and the page says when its trial or its server has gone", async ({
  desk,
  viewer,
}) => {
  const { address, child, notice, time } = await drive(desk, viewer, 100);
  const { page } = viewer;
  const post = async (route: string, data?: unknown) =>
    (await page.request.post(`${address}tabs/${route}`, { data })).status();
  for (let tab = 1; tab <= 8; tab++) expect(await post(`${tab}/start`)).toBe(200);
  for (const step of [
    { effectors: [0], seconds: 0.1 },
    { effectors: [0, 2], seconds: 0.1 },
    { effectors: [0, 0], seconds: 1 },
    { effectors: [0, 0], seconds: -1 },
  ]) {
    expect(await post("1/step", step), JSON.stringify(step)).toBe(422);
  }
  expect(await post("1/step", { effectors: [0, 0], seconds: 0.1 })).toBe(200);

  await page.keyboard.press("ArrowUp");
  await expect(viewer.alert).toContainText("trial has been closed");
  await viewer.button("Drive again").click();
  await expect(notice).toContainText("to begin");
  await page.keyboard.down("ArrowUp");
  await expect.poll(time).toBeGreaterThan(0);
  child.kill("SIGINT");
  await once(child, "exit");
  await expect(viewer.alert).toContainText("`rabbitstew drive` no longer answers");
});
