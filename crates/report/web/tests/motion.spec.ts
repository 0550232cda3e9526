// A figure's glTF is valid and has a skeleton, and the report shows its programs.

import { pathToFileURL } from "node:url";

import { expect, test } from "./desk";
import { readValid } from "./gltf";

test("a lamp's glTF has a skin on its joints, and its report has its trees", async ({
  desk,
  viewer: { page },
}) => {
  desk.run(
    "run",
    "limbo",
    "--out=r",
    "--generations=1",
    "--set=populations.lamp.size=4",
    "--set=analysis.audit=false",
  );
  desk.run("export", "r/champions/lamp-r1.json", "-o", "lamp.glb");
  const root = (await readValid(desk.read("lamp.glb"))).getRoot();
  const joints = root.listSkins()[0].listJoints();
  expect(joints.map((it) => it.getName())).toEqual(["base", "lower-arm", "upper-arm", "head", "head_end"]);
  expect(joints.slice(1).map((it) => joints.indexOf(it.getParentNode()!))).toEqual([0, 1, 2, 3]);
  expect(root.listNodes().map((it) => it.getName())).toEqual(expect.arrayContaining(["bar", "target"]));

  await page.goto(pathToFileURL(desk.path("r/report.html")).href);
  const programs = page.getByRole("region", { name: "Its programs" });
  await expect(programs.getByRole("term")).toHaveText(
    ["lower-arm", "upper-arm", "head"].map((it) => `${it}.motor.0`),
  );
  await expect(
    programs
      .getByRole("definition")
      .filter({ hasText: /^\(.*\.[a-z]/ })
      .first(),
  ).toBeVisible();
});
