// The clock, the camera and links, judged by what is on the screen.

import jsQR from "jsqr";
import { PNG } from "pngjs";

import { expect, test } from "./desk";
import { GREEN, poseAt, quirky, rolling } from "./logs";
import { blot } from "./viewer";

test("dragging the scrubber moves the clock and the picture", async ({ desk, viewer, page }) => {
  await viewer.open(`${desk.page({ "log.json": rolling() })}#follow=nothing&camera=0,5,1&draw=`);
  const bar = (await viewer.control("Time").boundingBox())!;
  expect(bar.width).toBeGreaterThan(0.98 * page.viewportSize()!.width);
  const places = [];
  await page.mouse.move(bar.x + 7, bar.y + bar.height / 2);
  await page.mouse.down();
  for (const share of [0.2, 0.5, 0.8]) {
    await page.mouse.move(bar.x + 7 + share * (bar.width - 14), bar.y + bar.height / 2);
    expect(await viewer.time()).toBeCloseTo(2 * share, 1);
    places.push(blot(await viewer.picture(), "red").x);
  }
  expect(places[1]).toBeCloseTo(0.5, 1);
  expect(places[1] - places[0]).toBeGreaterThan(0.1);
  expect(places[2] - places[1]).toBeCloseTo(places[1] - places[0], 1);
});

test("between frames an object holds, and slides in the last step only", async ({ desk, viewer }) => {
  const log = quirky(11);
  await viewer.open(`${desk.page({ "log.json": log })}#select=a.1`);
  await viewer.tab("Objects");
  for (let time = 0; time < 0.7; time = Number((time + 0.047).toFixed(3))) {
    await viewer.seek(time);
    const wanted = poseAt(log, log.objects[0], time).t;
    expect(await viewer.position()).toEqual(wanted.map((it) => expect.closeTo(it, 2.9)));
  }
});

test("keys step by frames, and reach either end", async ({ desk, viewer, page }) => {
  await viewer.open(`${desk.page({ "log.json": rolling() })}#t=0.3`);
  const steps = {
    ArrowRight: 0.5,
    End: 2,
    ArrowLeft: 1.75,
    "Shift+ArrowLeft": 0,
    "Shift+ArrowRight": 2,
    Home: 0,
  };
  for (const [key, time] of Object.entries(steps)) {
    await page.keyboard.press(key);
    await expect.poll(() => viewer.time(), key).toBe(time);
  }
});

test("it plays at any speed from -5 to 5, and loops or stops", async ({ desk, viewer, page }) => {
  await page.clock.install();
  await viewer.open(`${desk.page({ "log.json": rolling() })}#t=1`);
  await page.clock.pauseAt(Date.now() + 60_000);
  const play = async (from: number, speed: number, seconds: number) => {
    await viewer.seek(from);
    await viewer.enter({ Speed: speed });
    await page.keyboard.press("Space");
    await page.clock.runFor(1000 * seconds + 16);
    const time = await viewer.time();
    if (await viewer.button("Pause").isVisible()) await page.keyboard.press("Space");
    await page.clock.runFor(32);
    return time;
  };
  expect(await play(1, 0.25, 0.4)).toBeCloseTo(1.1, 1.8);
  expect(await play(1, -2, 0.2)).toBeCloseTo(0.6, 1);
  expect(await play(1.8, 2, 0.2)).toBeCloseTo(0.2, 1);
  expect(await play(0.2, -99, 0.1)).toBeCloseTo(1.7, 0.7);
  await expect(viewer.control("Speed")).toHaveValue("-5");
  await viewer.button("Loop").dispatchEvent("click");
  expect(await play(1.8, 5, 0.1)).toBe(2);
  expect(await play(0.2, -5, 0.1)).toBe(0);
});

test("a replay plays as it opens", async ({ desk, viewer, page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await viewer.open(desk.page({ "log.json": rolling() }));
  await expect.poll(() => viewer.time()).toBeGreaterThan(0);
});

test("any log is framed to fill the picture, whatever its size and place", async ({ desk, viewer }) => {
  for (const size of [0.001, 1, 500]) {
    const object = {
      name: "it",
      mesh: "sphere",
      scale: [size, size, size],
      translation: [90 * size, size, 0],
      material: GREEN,
    };
    await viewer.open(desk.page({ "log.json": { timeStep: 1, objects: [object], frames: [{}] } }));
    expect(blot(await viewer.picture(), "green")).toEqual({
      x: expect.closeTo(0.5, 1),
      y: expect.closeTo(0.5, 1),
      share: expect.closeTo(0.1, 0.9),
    });
  }
});

test("a followed object stays in the middle, from any side, until the camera is reset", async ({
  desk,
  viewer,
  page,
}) => {
  await viewer.open(`${desk.page({ "log.json": rolling(1) })}#draw=`);
  const home = await viewer.picture();
  const box = (await page.getByRole("img", { name: "The replay" }).boundingBox())!;
  const post = blot(home, "blue");
  await page.mouse.dblclick(box.x + post.x * box.width, box.y + post.y * box.height);
  const middle = { x: expect.closeTo(0.5, 1.5), y: expect.closeTo(0.5, 1.3) };
  await expect.poll(async () => blot(await viewer.picture(), "blue")).toMatchObject(middle);

  await viewer.tab("Scene");
  await viewer.control("Follow").selectOption("ball");
  await page.mouse.move(100, 100);
  await page.mouse.down();
  await page.mouse.move(130, 120);
  await page.mouse.up();
  for (const time of [0.1, 1.1, 2]) {
    await viewer.seek(time);
    await expect.poll(async () => blot(await viewer.picture(), "red")).toMatchObject(middle);
  }
  await viewer.button("Panel").click();
  for (const key of ["Home", "Escape", "r"]) await page.keyboard.press(key);
  await expect.poll(async () => (await viewer.picture()).data.equals(home.data)).toBe(true);
});

test("a link, or its QR code, restores the time, the camera and the selection", async ({
  desk,
  viewer,
  page,
}) => {
  desk.page({ "a.json": rolling(1), "b.json": rolling(2) });
  await viewer.open(`${await desk.host()}page.html`);
  await viewer.button("b").click();
  await expect(viewer.title).toHaveText("Rolling at 2");
  await viewer.tab("Objects");
  await viewer.button("post").click();
  await viewer.seek(1.3);
  for (const button of ["left", "right"] as const) {
    await page.mouse.move(200, 200);
    await page.mouse.down({ button });
    await page.mouse.move(225, 210);
    await page.mouse.up({ button });
  }
  await page.mouse.wheel(0, 300);
  const [before, link] = [await viewer.picture(), await viewer.link()];
  await viewer.button("Share").click();
  const code = PNG.sync.read(await page.getByRole("img", { name: "QR code" }).screenshot());
  expect(jsQR(new Uint8ClampedArray(code.data), code.width, code.height)?.data).toBe(link);
  await expect(page).toHaveURL(link);

  await page.emulateMedia({ reducedMotion: "no-preference" });
  await viewer.open(link);
  const after = await viewer.picture();
  expect(await viewer.time()).toBe(1.3);
  expect(after.data.filter((value, at) => Math.abs(value - before.data[at]) > 40).length).toBeLessThan(50);
  await viewer.tab("Objects");
  await expect(viewer.control("Selected object").getByRole("heading")).toHaveText("post");
});

test("a link full of nonsense still shows the replay", async ({ desk, viewer }) => {
  const keys = "t=NaN&camera=x,1e999&follow=object:none&select=none&speed=&focus=99&range=5,1&layout=%";
  await viewer.open(`${desk.page({ "log.json": rolling() })}#${keys}`);
  expect(blot(await viewer.picture(), "red").share).toBeGreaterThan(0.001);
});

test("replays share one clock, side by side or as ghosts", async ({ desk, viewer }) => {
  const coarse = {
    ...rolling(2, GREEN),
    timeStep: 1,
    frames: [0, 2].map((x) => ({ ball: { t: [x, 0.4, 0] } })),
  };
  await viewer.open(
    `${desk.page({ "red.json": rolling(2), "green.json": coarse })}#follow=object:post&camera=0,5,2&draw=`,
  );
  await viewer.button("Panel").click();
  const lead = async (time: number) => {
    await viewer.seek(time);
    const picture = await viewer.picture();
    return blot(picture, "red", { right: 0.5 }).x - (blot(picture, "green", { left: 0.5 }).x - 0.5);
  };
  expect(await lead(0.6)).toBeCloseTo(0, 2);
  expect(await lead(1.8), "the shorter one has stopped").toBeGreaterThan(0.05);

  await viewer.tab("Replays");
  await viewer.control("Layout").selectOption("Ghosts");
  const both = await viewer.picture();
  expect(blot(both, "green").share, "a ghost is pale").toBe(0);
  await viewer.control("Compare green.json").uncheck();
  const alone = await viewer.picture();
  expect(blot(alone, "red").x).toBeCloseTo(blot(both, "red").x, 2);
  expect(both.data.filter((value, at) => Math.abs(value - alone.data[at]) > 20).length).toBeGreaterThan(500);
});

test("the theme follows the system until the user picks one", async ({ desk, viewer, page }) => {
  const address = `${(desk.page({ "log.json": rolling() }), await desk.host())}page.html`;
  await page.emulateMedia({ colorScheme: "dark" });
  await viewer.open(address);
  expect((await viewer.picture()).data[0]).toBeLessThan(70);
  await viewer.button("Light theme").click();
  await viewer.open(address);
  expect((await viewer.picture()).data[0]).toBeGreaterThan(200);
});

test("plots and footfalls follow the playhead, and move it", async ({ desk, viewer, page }) => {
  desk.evolve();
  const path = "r/replays/holistic-vs-conventional-r1-g0004.json";
  const log = desk.json(path);
  await viewer.open(desk.page([path]));
  const distance = page.getByRole("figure", { name: "distance" });
  const area = (await distance.locator("svg").first().boundingBox())!;
  await page.mouse.click(area.x + (2 / 3) * area.width, area.y + 10);
  expect(await viewer.time()).toBeCloseTo(2, 1);
  await viewer.seek(2);
  for (const { name, centre } of log.rabbitstew.contestants) {
    const [x, , z] = centre[50];
    expect(Number(await distance.getByTitle(name).locator("b").innerText())).toBeCloseTo(
      Math.hypot(x, z),
      1.9,
    );
  }
  await expect(page.getByRole("figure", { name: "joint angle, conventional" })).toContainText("left-wheel");
  const feet = log.objects.filter((it) =>
    it.rabbitstew.contacts?.some((contacts) => contacts.with === "ground"),
  );
  await expect(page.getByRole("figure", { name: "footfalls" }).getByRole("button")).toHaveText(
    feet.map((it) => new RegExp(`${it.name.replace(/^\w+-/, "")}$`)),
  );

  let before = await viewer.picture();
  for (const key of ["t", "c", "n"]) {
    await page.keyboard.press(key);
    const after = await viewer.picture();
    expect(after.data.equals(before.data), `${key} draws or hides something`).toBe(false);
    before = after;
  }
});

test("opening replay after replay leaves nothing behind", async ({ desk, viewer, page }) => {
  await page.addInitScript(() => {
    const live = new Set();
    Object.assign(window, { live });
    const gl = WebGL2RenderingContext.prototype;
    for (const kind of ["Buffer", "Texture", "Program", "VertexArray", "Framebuffer"]) {
      const [create, remove] = [gl[`create${kind}`], gl[`delete${kind}`]];
      gl[`create${kind}`] = function () {
        const made = create.call(this);
        return (live.add(made), made);
      };
      gl[`delete${kind}`] = function (made) {
        return (live.delete(made), remove.call(this, made));
      };
    }
  });
  await viewer.open(desk.page({ "1.json": rolling(1), "2.json": rolling(2) }));
  const tools = await page.context().newCDPSession(page);
  const census = async (rounds: number) => {
    for (let round = 0; round < 2 * rounds; round++) {
      await viewer.button(`${1 + (round % 2)}`).click();
      await expect(viewer.title).toHaveText(`Rolling at ${1 + (round % 2)}`);
    }
    await viewer.picture();
    const prototype = await tools.send("Runtime.evaluate", { expression: "Blob.prototype" });
    const { objects } = await tools.send("Runtime.queryObjects", {
      prototypeObjectId: prototype.result.objectId!,
    });
    const files = objects.description;
    await tools.send("Runtime.releaseObject", { objectId: objects.objectId! });
    return { files, graphics: await page.evaluate("live.size"), workers: page.workers().length };
  };
  const first = await census(2);
  expect(await census(6)).toEqual({ ...first, workers: 0 });
});

test("a simulation that blows up at the end is still framed at its start", async ({ desk, viewer }) => {
  const { frames, ...rest } = rolling();
  await viewer.open(
    desk.page({ "log.json": { ...rest, frames: [...frames, { ball: { t: [1e6, 1e5, 0] } }] } }),
  );
  expect(blot(await viewer.picture(), "red").share).toBeGreaterThan(0.001);
});

test("the plot of a long log keeps its top speed", async ({ desk, viewer, page }) => {
  const frames = Array.from({ length: 100_000 }, (_, frame) => ({
    ball: { t: [0, Math.sin(frame / 2), 0] },
  }));
  await viewer.open(desk.page({ "log.json": { ...rolling(), frames } }));
  await expect(page.getByRole("figure", { name: "speed" })).toContainText(
    (Math.sin(0.25) / 0.125).toFixed(2),
  );
});

test("replays that are ticked in quick succession all open", async ({ desk, viewer, page }) => {
  for (const speed of [1, 2, 3, 4]) desk.write(`logs/${speed}.json`, rolling(speed));
  await viewer.open(desk.page(["logs"]));
  await page
    .getByRole("checkbox", { checked: false })
    .evaluateAll((all: HTMLElement[]) => all.forEach((it) => it.click()));
  await expect(viewer.control("In focus").getByRole("option")).toHaveCount(4);
});
