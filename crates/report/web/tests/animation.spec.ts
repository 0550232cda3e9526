// glTF files and logs, from the command line and from the page, have the motion of the log they came from.
// `MORE_LOGS=FOLDER` puts every log under that folder to the same test.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { type Desk, expect, test } from "./desk";
import { expectToPlayLike, measure, readValid } from "./gltf";
import { expectFitForReview, expectSamePose, type Log, poseAt, quirky, rolling, sampleTimes } from "./logs";
import { blot, type Viewer } from "./viewer";

const FORMATS = { glb: "GLB", gltf: "glTF", json: "Edited log" };

async function expectEveryExportToMatch(desk: Desk, viewer: Viewer, path: string) {
  const log: Log = JSON.parse(readFileSync(path, "utf8"));
  await viewer.open(desk.page());
  await viewer.choose(path);
  expect(await viewer.alert.allInnerTexts()).toEqual([]);
  const start = await viewer.picture();
  await viewer.control("Time").evaluate((input: HTMLInputElement) => {
    input.valueAsNumber = Number(input.max) * 0.4;
    input.dispatchEvent(new Event("input"));
  });
  expect((await viewer.picture()).data.equals(start.data)).toBe(log.frames.length === 1);

  for (const [extension, button] of Object.entries(FORMATS)) {
    desk.run("export", path, "-o", `out.${extension}`);
    for (const bytes of [desk.read(`out.${extension}`), await viewer.export(button)]) {
      if (extension === "json") expectSameMotion(JSON.parse(bytes.toString()), log);
      else await expectToPlayLike(bytes, log);
    }
  }
}

function expectSameMotion(written: Log, log: Log) {
  expectFitForReview(written);
  expect(written.frames).toHaveLength(log.frames.length);
  for (const time of sampleTimes(log)) {
    log.objects.forEach((object, index) => {
      expectSamePose(
        poseAt(written, written.objects[index], time),
        poseAt(log, object, time),
        `${object.name} at ${time}`,
      );
    });
  }
}

const LOGS = {
  "a quirky log": quirky(1234),
  "another quirky log": quirky(98765),
  "a log of one frame": { ...rolling(), frames: rolling().frames.slice(0, 1) },
  "a log of scenery": { ...rolling(), objects: rolling().objects.slice(1), frames: [{}] },
};

for (const [name, log] of Object.entries(LOGS)) {
  test(`${name} exports with its motion`, ({ desk, viewer }) =>
    expectEveryExportToMatch(desk, viewer, desk.write("log.json", log)));
}

test("an evolved bout exports with its motion", ({ desk, viewer }) => {
  desk.evolve();
  const path = "r/replays/holistic-vs-conventional-r1-g0004.json";
  expectFitForReview(desk.json(path));
  return expectEveryExportToMatch(desk, viewer, desk.path(path));
});

const more = process.env.MORE_LOGS ?? "";
for (const name of more ? readdirSync(more, { recursive: true, encoding: "utf8" }) : []) {
  if (!name.endsWith(".json")) continue;
  test(`${name} exports with its motion`, ({ desk, viewer }) =>
    expectEveryExportToMatch(desk, viewer, join(more, name)));
}

test("the three meshes have Review's sizes, and colours become linear", async ({ desk, viewer }) => {
  const material = { color: [0.5, 1, 0, 0.25], metallic: 0, roughness: 0.3 };
  const objects = ["cube", "sphere", "cylinder"].map((mesh) => ({ name: mesh, mesh, material }));
  await viewer.open(desk.page({ "log.json": { timeStep: 1, objects, frames: [{}] } }));
  desk.run("export", "log.json", "-o", "out.glb");
  for (const bytes of [desk.read("out.glb"), await viewer.export("GLB")]) {
    const root = (await readValid(bytes)).getRoot();
    expect(root.listNodes().map(measure)).toEqual([
      { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5], volume: expect.closeTo(1) },
      { min: [-1, -1, -1], max: [1, 1, 1], volume: expect.closeTo((4 / 3) * Math.PI, 0.8) },
      { min: [-1, -0.5, -1], max: [1, 0.5, 1], volume: expect.closeTo(Math.PI, 1) },
    ]);
    const [found] = root.listMaterials();
    expect(found.getBaseColorFactor()).toEqual([0.214, 1, 0, 0.25].map((it) => expect.closeTo(it, 3)));
    expect([found.getAlphaMode(), found.getMetallicFactor(), found.getRoughnessFactor()]).toEqual([
      "BLEND",
      0,
      expect.closeTo(0.3),
    ]);
  }
});

test("edits show at once, and the saved log has them and all that it had before", async ({
  desk,
  viewer,
}) => {
  const log = {
    ...rolling(),
    lab: { id: 7 },
    frames: rolling().frames.map((it) => ({ ...it, reward: { value: 1 } })),
  };
  await viewer.open(`${desk.page({ "log.json": log })}#t=1`);
  await viewer.tab("Objects");
  await viewer.button("Hide post").click();
  await viewer.button("ball").click();
  for (const [label, value] of Object.entries({ Colour: "#00cc00", Opacity: "0.9", Roughness: "0.8" }))
    await viewer.control(label).fill(value);
  await viewer.page.keyboard.press("Escape");
  await viewer.tab("Scene");
  await viewer.control("Background").fill("#102030");
  await viewer.control("Ground").selectOption("None");
  await viewer.control("Brightness").fill("1.2");
  const edited = await viewer.picture();
  expect((["red", "green", "blue"] as const).map((it) => blot(edited, it).share > 0)).toEqual([
    false,
    true,
    false,
  ]);
  expect([...edited.data.subarray(4 * edited.width * 9, 4 * edited.width * 9 + 3)]).toEqual([
    0x10, 0x20, 0x30,
  ]);

  const saved = JSON.parse((await viewer.export("Edited log")).toString());
  expectFitForReview(saved);
  expect(saved).toMatchObject({ lab: log.lab, frames: log.frames });
  expect(saved.objects[0].material).toEqual({ color: [0, 0.8, 0, 0.9], metallic: 0.001, roughness: 0.8 });
  desk.run("export", desk.write("saved.json", saved), "-o", "out.glb");
  for (const bytes of [desk.read("out.glb"), await viewer.export("GLB")]) {
    expect(
      (await readValid(bytes))
        .getRoot()
        .listNodes()
        .map((node) => node.getName()),
    ).toEqual(["ball"]);
  }
  await viewer.open(`${desk.page(["saved.json"])}#t=1`);
  await viewer.tab("Scene");
  expect(
    (await viewer.picture()).data.filter((value, at) => Math.abs(value - edited.data[at]) > 3),
  ).toHaveLength(0);
});

test("each log is saved with its own scene, and unsaved edits are not left without a word", async ({
  desk,
  viewer,
  page,
}) => {
  const withSky = (background: number[]) => ({ ...rolling(), rabbitstew: { scene: { background } } });
  await viewer.open(`${desk.page({ "a.json": withSky([1, 0, 0]), "b.json": withSky([0, 0, 1]) })}#focus=2`);
  expect(JSON.parse(String(await viewer.export("Edited log"))).rabbitstew.scene).toEqual({
    background: [0, 0, 1],
  });
  await viewer.tab("Objects");
  await viewer.button("Hide post").click();
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  expect(dialog.type()).toBe("beforeunload");
  await dialog.accept();
});

test("a page replaces no file but another such page", ({ desk }) => {
  desk.write("page.html", "<p>mine");
  expect(() => desk.page()).toThrow("would be lost");
});
