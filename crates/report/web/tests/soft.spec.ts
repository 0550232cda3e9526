// Soft bodies, from a log that is packed here as the manual lays it out.

import { deflateSync } from "node:zlib";

import type { Document } from "@gltf-transform/core";

import { expect, test } from "./desk";
import { readValid } from "./gltf";
import { expectFitForReview } from "./logs";
import { blot, colorAt } from "./viewer";

/** Each column has a value for each frame, in steps. */
function packed(columns: number[][]) {
  const changes = columns.flatMap((it) =>
    it.map((value, at) => value - 2 * (it[at - 1] ?? 0) + (it[at - 2] ?? 0)),
  );
  const codes = changes.map((it) => (it < 0 ? -2 * it - 1 : 2 * it));
  const planes = [0, 8, 16, 24].flatMap((shift) => codes.map((it) => (it >>> shift) & 255));
  return deflateSync(Buffer.from(planes)).toString("base64");
}

/** An object that carries one voxel, from the X and Y of its corners in each frame. */
function voxel(name: string, material: number, frames: number[][], commands: number[] = []) {
  const columns = frames[0].map((_, at) => frames.map((it) => Math.round(1e4 * it[at])));
  const data = packed(commands.length > 0 ? [...columns, commands.map((it) => 100 * it)] : columns);
  const soft = {
    depth: 0.02,
    materials: [material],
    corners: [[0, 1, 2, 3]],
    points: 4,
    frames: frames.length,
    data,
  };
  return { name, mesh: "cube", scale: [0.2, 0.1, 0.02], rabbitstew: { soft } };
}

/** A vertical actuator rises by 4 m in 2 s, and its top side grows from 0.1 m to 0.3 m. A red wall stands beside it. */
function climbing() {
  const corners = (it: number) => [
    -0.05 * it,
    2 * it + 0.1,
    0.1 + 0.05 * it,
    2 * it + 0.1,
    0.1,
    2 * it,
    0,
    2 * it,
  ];
  const robot = voxel("robot", 4, [0, 1, 2].map(corners), [-1, 0, 1]);
  const wall = voxel("wall", 5, [[-0.2, 9, -0.15, 9, -0.15, 0, -0.2, 0]]);
  const green = { color: [0, 1, 0] };
  return {
    name: "Climbing",
    timeStep: 1,
    rabbitstew: { contestants: [{ name: "climber" }] },
    objects: [
      { ...robot, material: green, rabbitstew: { ...robot.rabbitstew, contestant: 0 } },
      { ...wall, static: true, material: { color: [1, 0, 0] } },
      { name: "box", mesh: "cube", static: true, material: green, rabbitstew: { piece: true } },
    ],
    frames: [0, 1, 2].map((it) => ({ robot: { t: [0.05, 2 * it + 0.05, 0] } })),
  };
}

test("a voxel deforms and is shaded by its command, and the camera follows it from the side", async ({
  desk,
  viewer,
  page,
}) => {
  const written = await viewer.readCanvases();
  await viewer.open(`${desk.page({ "log.json": climbing() })}#draw=`);
  const seen = [];
  for (const time of [0, 0.5, 2]) {
    await viewer.seek(time);
    const image = await viewer.picture();
    const { share, x, y } = blot(image, "blue", { margin: 15 });
    expect(Math.hypot(x - 0.5, y - 0.6)).toBeLessThan(0.05);
    expect(blot(image, "red").share).toBeGreaterThan(0.01);
    expect(blot(image, "green").share, "the boxes are only for Review").toBe(0);
    seen.push({
      share,
      x,
      y,
      red: parseInt(colorAt(image, x * image.width, y * image.height).slice(1, 3), 16),
    });
  }
  // The areas of the trapezia.
  expect(seen[1].share / seen[0].share).toBeCloseTo(1.25, 1);
  expect(Math.abs(seen[2].share / seen[0].share - 2)).toBeLessThan(0.15);
  expect(seen[2].red - seen[0].red).toBeGreaterThan(60);

  const canvas = page.getByRole("img", { name: "The replay" });
  const { width, height } = (await canvas.boundingBox())!;
  await canvas.click({ position: { x: seen[2].x * width, y: seen[2].y * height } });
  await page.keyboard.press("n");
  await viewer.picture();
  const words = [...(await written()).keys()];
  expect(words).toEqual(expect.arrayContaining(["vertical actuator", "fixed"]));
  expect(words).not.toContain("rigid");
  const link = await viewer.link();
  expect(link).toContain("select=robot");
  expect(link).not.toContain("camera");
});

/** The least and the greatest X and Y of a skinned mesh at the end, by glTF's rule, for joints that only translate. */
function boundsAtEnd(document: Document, name: string) {
  const node = document
    .getRoot()
    .listNodes()
    .find((it) => it.getName() === name)!;
  const [skin, channels] = [node.getSkin()!, document.getRoot().listAnimations()[0].listChannels()];
  const shifts = skin.listJoints().map((joint, index) => {
    const keys = channels
      .find((it) => it.getTargetNode() === joint)
      ?.getSampler()
      ?.getOutput();
    const unbound = skin.getInverseBindMatrices()!.getElement(index, []);
    return (keys?.getElement(keys.getCount() - 1, []) ?? joint.getTranslation()).map(
      (it, axis) => it + unbound[12 + axis],
    );
  });
  const [primitive] = node.getMesh()!.listPrimitives();
  const [positions, joints, weights] = ["POSITION", "JOINTS_0", "WEIGHTS_0"].map((it) =>
    primitive.getAttribute(it)!,
  );
  return [0, 1].flatMap((axis) => {
    const places = Array.from({ length: positions.getCount() }, (_, at) => {
      const shares = weights
        .getElement(at, [])
        .map((it, k) => it * shifts[joints.getElement(at, [])[k]][axis]);
      return shares.reduce((sum, it) => sum + it, positions.getElement(at, [])[axis]);
    });
    return [Math.min(...places), Math.max(...places)].map((it) => Number(it.toFixed(4)));
  });
}

test("both writers keep a soft body in a log, and make the same skin of it for glTF", async ({
  desk,
  viewer,
}) => {
  const log = climbing();
  await viewer.open(desk.page({ "log.json": log }));
  for (const name of ["out.glb", "out.json"]) desk.run("export", "log.json", "-o", name);
  const colors = [];
  for (const bytes of [desk.read("out.glb"), await viewer.export("GLB")]) {
    const document = await readValid(bytes);
    const meshes = document.getRoot().listMeshes();
    expect(meshes).toHaveLength(2);
    expect(boundsAtEnd(document, "robot")).toEqual([-0.1, 0.2, 4, 4.1]);
    colors.push(meshes.flatMap((it) => [...it.listPrimitives()[0].getAttribute("COLOR_0")!.getArray()!]));
  }
  expect(colors[1]).toEqual(colors[0].map((it) => expect.closeTo(it, 3)));
  for (const saved of [desk.json("out.json"), JSON.parse(String(await viewer.export("Edited log")))]) {
    expectFitForReview(saved);
    expect(saved.objects[0].rabbitstew.soft).toEqual((log.objects[0].rabbitstew as { soft: object }).soft);
  }
});
