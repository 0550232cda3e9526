// The log with the user's edits, as one file that Review opens too.

import { type BufferGeometry, Mesh } from "three";
import { STLExporter } from "three/addons/exporters/STLExporter.js";

import { PRIMITIVES, type Scene } from "../log/format";
import { editedLog } from "../log/reader";
import type { Styled } from "../replay/replay";
import { boxAboutOrigin } from "../replay/shapes";

export async function log({ replay, looks }: Styled, scene: Scene): Promise<Blob> {
  const meshes = new Map<string, { address: string; box: number[] }>();
  for (const { mesh, shape } of replay.parts) {
    if (PRIMITIVES.includes(mesh) || meshes.has(mesh)) continue;
    meshes.set(mesh, { address: await asAddress(shape), box: boxAboutOrigin(shape).toArray() });
  }
  const objects = looks.map(({ color, opacity, ...rest }) => ({ color: [...color, opacity], ...rest }));
  return editedLog(replay.file, { title: replay.title, scene, objects, meshes });
}

function asAddress(shape: BufferGeometry): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(
    new Blob([new STLExporter().parse(new Mesh(shape), { binary: true })], { type: "model/stl" }),
  );
  return new Promise((resolve) => (reader.onload = () => resolve(reader.result as string)));
}
