// A soft body for glTF. Each point is a joint that only translates, and each vertex follows its voxel's four.

import {
  Bone,
  Float32BufferAttribute,
  type KeyframeTrack,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
  VectorKeyframeTrack,
} from "three";

import type { Log } from "../log/read";
import { deforms, rowAt } from "../soft/body";
import type { Palette } from "../soft/colors";
import { Slabs } from "../soft/slabs";
import type { SoftBody } from "../soft/unpack";

export function skinned(
  name: string,
  body: SoftBody,
  palette: Palette,
  material: MeshStandardMaterial,
  log: Log,
): { nodes: Object3D[]; channels: KeyframeTrack[] } {
  const slabs = new Slabs(body);
  const { geometry, vertices } = slabs;
  // glTF cannot animate the colours. With no normals, a reader shades each triangle flat, however it has turned.
  slabs.deform(rowAt(body, 0), (it) => palette(it, 0));
  if (!deforms(body)) return { nodes: [Object.assign(new Mesh(geometry, material), { name })], channels: [] };

  // Joint 0 is the points' parent, since three.js takes the first for the root. A joint that has no weight must be 0.
  const joints = vertices.flatMap(({ voxel, weights }) =>
    body.corners[voxel].map((point, at) => (weights[at] > 0 ? point + 1 : 0)),
  );
  const weights = vertices.flatMap((it) => it.weights);
  geometry.setAttribute("skinIndex", new Uint16BufferAttribute(joints, 4));
  geometry.setAttribute("skinWeight", new Float32BufferAttribute(weights, 4));

  const starts = Array.from({ length: body.values.length / body.width }, (_, frame) => frame * body.width);
  const times = starts.map((_, frame) => frame * log.timeStep);
  const [parent, channels] = [Object.assign(new Bone(), { name: `${name}-points` }), [] as KeyframeTrack[]];
  const bones = Array.from({ length: body.points }, (_, point) => {
    const bone = Object.assign(new Bone(), { name: `${name}-point-${point}` });
    const places = starts.flatMap((at) => [body.values[at + 2 * point], body.values[at + 2 * point + 1], 0]);
    bone.position.fromArray(places);
    parent.add(bone);
    channels.push(new VectorKeyframeTrack(`${bone.uuid}.position`, times, places).optimize());
    return bone;
  });
  parent.updateMatrixWorld();
  const mesh = Object.assign(new SkinnedMesh(geometry, material), { name });
  mesh.bind(new Skeleton([parent, ...bones]));
  return { nodes: [parent, mesh], channels };
}
