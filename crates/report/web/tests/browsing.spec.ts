// Going from replay to replay, and editing one, does what was asked and loses nothing.

import { expect, test } from "./desk";
import { lineUp, rolling } from "./logs";

test("PageDown and PageUp pass over a broken log, and say why", async ({ desk, viewer, page }) => {
  desk.page();
  const logs = [rolling(1), "{", rolling(3), rolling(4)].map(
    (log, at) => (desk.write(`${at + 1}.json`, log), `log=${at + 1}.json`),
  );
  const address = `${await desk.host()}page.html?${logs.join("&")}`;
  await viewer.open(`${address}#show=1.json`);
  for (const [key, title] of [
    ["PageDown", "Rolling at 3"],
    ["PageUp", "Rolling at 1"],
  ]) {
    await page.keyboard.press(key);
    await expect(viewer.title).toHaveText(title);
    await expect(viewer.alert).toContainText("2.json: ");
  }

  await viewer.open(`${address}#show=1.json&show=4.json`);
  await page.keyboard.press("PageDown");
  await expect(viewer.control("In focus").getByRole("option")).toHaveText([
    "1: Rolling at 3",
    "2: Rolling at 4",
  ]);
});

test("Back and Forward go through the replays that were opened, each as it was left", async ({
  desk,
  viewer,
  page,
}) => {
  await viewer.open(`${desk.page({ "a.json": rolling(1), "b.json": rolling(2) })}#show=a.json`);
  await viewer.seek(1.5);
  await viewer.button("b").click();
  await expect(viewer.title).toHaveText("Rolling at 2");
  for (const speed of [3, 4]) {
    await viewer.choose(desk.write(`own-${speed}.json`, rolling(speed)));
    await expect(viewer.title).toHaveText(`Rolling at ${speed}`);
  }
  for (const speed of [3, 2, 1]) {
    await page.goBack();
    await expect(viewer.title).toHaveText(`Rolling at ${speed}`);
  }
  await expect.poll(() => viewer.time()).toBe(1.5);
  await page.goForward();
  await expect(viewer.title).toHaveText("Rolling at 2");
});

test("a mesh that no log is waiting for is answered, and the replay is left as it is", async ({
  desk,
  viewer,
}) => {
  for (const logs of [{}, { "log.json": rolling() }]) {
    await viewer.open(`${desk.page(logs)}#t=1`);
    await viewer.choose(desk.write("walker.glb", "glTF"));
    await expect(viewer.alert).toContainText("walker.glb: is a mesh, and only logs are played");
  }
  expect(await viewer.time()).toBe(1);
});

test("a whole contestant is changed, whether that is ticked before or after the change", async ({
  desk,
  viewer,
}) => {
  const log = lineUp(["body", "wheel", "rival"], [0, 1, 2]);
  log.objects[1].rabbitstew.contestant = 0;
  const page = desk.page({ "log.json": log });
  const tick = () => viewer.control("Change all of body").check();
  const paint = () => viewer.control("Colour").fill("#00ff00");
  const [red, green, blue] = [
    [1, 0, 0, 1],
    [0, 1, 0, 1],
    [0, 0, 1, 1],
  ];
  for (const [steps, colors] of [
    [
      [tick, paint],
      [green, green, red],
    ],
    [
      [paint, tick],
      [green, green, red],
    ],
    [[tick], [red, blue, red]],
  ] as const) {
    await viewer.open(`${page}#select=body`);
    await viewer.tab("Objects");
    for (const step of steps) await step();
    const { objects } = JSON.parse(String(await viewer.export("Edited log")));
    expect(objects.map((it) => it.material.color)).toEqual(colors);
  }
});

test("the page asks before it loses a change to the scene, until that is saved", async ({
  desk,
  viewer,
  page,
}) => {
  const asks = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await viewer.open(desk.page({ "log.json": rolling() }));
  await viewer.tab("Scene");
  expect(await asks()).toBe(false);
  await viewer.control("Shadows").uncheck();
  expect(await asks()).toBe(true);
  await viewer.export("Edited log");
  expect(await asks()).toBe(false);
});

test("a number that is typed with a comma is not taken for another", async ({ desk, viewer, page }) => {
  await viewer.open(desk.page({ "1.json": rolling(1) }));
  const speed = page.getByRole("spinbutton", { name: "Speed" });
  for (const [typed, taken] of [
    ["0,5", "1"],
    ["0.5", "0.5"],
  ]) {
    await speed.selectText();
    await speed.pressSequentially(typed);
    await speed.press("Enter");
    await expect(speed).toHaveValue(taken);
  }
});
