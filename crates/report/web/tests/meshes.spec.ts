// STL, COLLADA and glTF meshes have the same shape in the page and on the command line, and it is the right one.

import { Document, NodeIO } from "@gltf-transform/core";

import { type Desk, expect, test } from "./desk";
import { measure, readValid } from "./gltf";
import { expectFitForReview, RED } from "./logs";
import { blot } from "./viewer";

/** The corner of a box with sides 1, 2 and 3, whose volume is 1. */
const CORNERS = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 2, 0],
  [0, 0, 3],
];
const FACES = [
  [0, 2, 1],
  [0, 1, 3],
  [0, 3, 2],
  [1, 2, 3],
];
const PLAIN = { min: [0, 0, 0], max: [1, 2, 3], volume: expect.closeTo(1) };

const SHAPES = {
  "text.STL": PLAIN,
  "my binary.stl": PLAIN,
  // Two copies, one turned about Z and one mirrored, both moved along Z; in half metres, with Z up.
  "scene.dae": { min: [-1, 2, -0.5], max: [0.5, 3.5, 1], volume: expect.closeTo(0.25) },
  // Twice the size, inside a node that is turned half round Y and moved along X.
  "scene.gltf": { min: [3, 0, -6], max: [5, 4, 0], volume: expect.closeTo(8) },
  "scene.glb": { min: [3, 0, -6], max: [5, 4, 0], volume: expect.closeTo(8) },
};

const COLLADA = `<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="pa" count="12">${CORNERS.flat().join(" ")}</float_array>
    <technique_common><accessor source="#pa" count="4" stride="3"/></technique_common></source>
  <source id="n"><float_array id="na" count="3">0 0 1</float_array>
    <technique_common><accessor source="#na" count="1" stride="3"/></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <polylist count="4"><input semantic="NORMAL" source="#n" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>
    <vcount>3 3 3 3</vcount><p>${FACES.flat()
      .map((it) => `0 ${it}`)
      .join(" ")}</p></polylist>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="both">
  <matrix>1 0 0 0  0 1 0 0  0 0 1 4  0 0 0 1</matrix>
  <node id="a"><rotate>0 0 1 90</rotate><instance_geometry url="#g"/></node>
  <node id="b"><scale>1 -1 1</scale><instance_geometry url="#g"/></node>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>`;

/** Writes `robot/log.json` and its meshes, and returns the paths of all. */
async function writeRobot(desk: Desk) {
  const facets = FACES.map((face) => face.map((corner) => CORNERS[corner]));
  const text = facets.map(
    (it) =>
      `facet normal 0 0 0\nouter loop\n${it.map((v) => `vertex ${v.join(" ")}\n`).join("")}endloop\nendfacet\n`,
  );
  const binary = facets.map((it) =>
    Buffer.concat([Buffer.from(new Float32Array([0, 0, 0, ...it.flat()]).buffer), Buffer.alloc(2)]),
  );

  const document = new Document();
  const buffer = document.createBuffer().setURI("scene data.bin");
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", accessor("VEC3", new Float32Array(CORNERS.flat())));
  const mesh = document
    .createMesh()
    .addPrimitive(primitive.setIndices(accessor("SCALAR", new Uint16Array(FACES.flat()))));
  const inner = document.createNode().setMesh(mesh).setScale([2, 2, 2]);
  document
    .createScene()
    .addChild(document.createNode().setTranslation([5, 0, 0]).setRotation([0, 1, 0, 0]).addChild(inner));
  const { json, resources } = await new NodeIO().writeJSON(document);

  const files = {
    "text.STL": `solid\r\n${text.join("")}endsolid\n`,
    "my binary.stl": Buffer.concat([
      Buffer.from("solid made by a CAD program".padEnd(80)),
      Buffer.from([4, 0, 0, 0]),
      ...binary,
      Buffer.from("\n"),
    ]),
    "scene.dae": COLLADA,
    "scene.gltf": json,
    "scene.glb": await new NodeIO().writeBinary(document),
    ...resources,
  };
  const objects = Object.keys(SHAPES).map((name) => ({
    name,
    mesh: `parts/${encodeURI(name)}`,
    scale: [2, 1, 1],
    material: RED,
  }));
  const frames = [0, 1].map((step) =>
    Object.fromEntries(objects.map(({ name }) => [name, { t: [step, 0, 0], s: [2, 1, 1 + step] }])),
  );
  const meshes = Object.entries(files).map(([name, contents]) => desk.write(`robot/parts/${name}`, contents));
  return [desk.write("robot/log.json", { name: "Meshes", timeStep: 1, objects, frames }), ...meshes];
}

async function expectShapes(bytes: Buffer) {
  const root = (await readValid(bytes)).getRoot();
  expect(Object.fromEntries(root.listNodes().map((node) => [node.getName(), measure(node)]))).toEqual(SHAPES);
  for (const channel of root
    .listAnimations()[0]
    .listChannels()
    .filter((it) => it.getTargetPath() === "scale")) {
    expect([...channel.getSampler()!.getOutput()!.getArray()!]).toEqual(
      [2, 1, 1, 2, 1, 2].map((it) => expect.closeTo(it, 4)),
    );
  }
}

test("meshes are found beside a log on disk, on a host, and among chosen files", async ({ desk, viewer }) => {
  const [log, ...meshes] = await writeRobot(desk);
  desk.run("export", log, "-o", "out.glb");
  await expectShapes(desk.read("out.glb"));

  for (const address of [
    (await desk.view([log])).address,
    desk.page([log]),
    `${await desk.host()}page.html?log=robot/log.json`,
  ]) {
    await viewer.open(address);
    expect(blot(await viewer.picture(), "red").share).toBeGreaterThan(0.01);
    await expectShapes(await viewer.export("GLB"));
  }

  await viewer.open(desk.page());
  await viewer.choose(log);
  await expect(viewer.alert).toHaveText(
    'log.json: object "text.STL": mesh "parts/text.STL" is missing; drop it on the page too',
  );
  await viewer.choose(...meshes);
  await expectShapes(await viewer.export("GLB"));
  const objects = ["left", "right"].map((name) => ({ name, mesh: `${name}/text.STL` }));
  await viewer.choose(desk.write("legs.json", { timeStep: 1, objects, frames: [{}] }));
  await expect(viewer.alert).toContainText('mesh "right/text.STL" has the name of "left/text.STL"');
});

test("a log that we write carries its meshes, and gives Review boxes", async ({ desk, viewer }) => {
  const files = await writeRobot(desk);
  await viewer.open(desk.page());
  await viewer.choose(...files);
  desk.run("export", files[0], "-o", "ours.json");
  desk.write("pages.json", await viewer.export("Edited log"));
  await viewer.choose(desk.path("ours.json"));
  desk.write("both.json", await viewer.export("Edited log"));
  for (const name of ["ours.json", "pages.json", "both.json"]) {
    expectFitForReview(desk.json(name));
    expect(desk.json(name).objects[0].scale).toEqual([4, 4, 6]);
    desk.run("export", name, "-o", "out.glb");
    await expectShapes(desk.read("out.glb"));
    await viewer.open(desk.page([name]));
    await expectShapes(await viewer.export("GLB"));
  }
});
