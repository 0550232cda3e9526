// glTF 2.0. One animation holds every channel, since most programs play only the first.

import {
  AnimationClip,
  Color,
  type KeyframeTrack,
  Mesh,
  MeshStandardMaterial,
  QuaternionKeyframeTrack,
  Scene,
  SRGBColorSpace,
  VectorKeyframeTrack,
} from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";

import { Fault } from "../log/fault";
import type { Log } from "../log/read";
import type { Track } from "../log/track";
import type { Look } from "../replay/look";
import { standsInForSoft } from "../replay/pose";
import type { Styled } from "../replay/replay";
import { paletteOf } from "../soft/colors";
import { idOf } from "../swarm/rovers";
import { skinned } from "./skin";

export async function gltf({ replay, looks }: Styled, binary: boolean): Promise<Blob> {
  if (replay.log.swarm && replay.parts.every((part) => idOf(part.name) === undefined))
    throw new Fault("This swarm is too large for glTF: its rovers are not among the log's objects.");
  const scene = Object.assign(new Scene(), { name: replay.title });
  const materials = new Map<string, MeshStandardMaterial>();
  const channels: KeyframeTrack[] = [];
  const shown = replay.parts.filter((part) => !looks[part.index].hidden);
  for (const { index, label, soft, contestant } of shown) {
    if (!soft) continue;
    const palette = paletteOf(looks[index].color, contestant !== undefined);
    const made = skinned(label, soft, palette, materialOf({ ...looks[index], color: [1, 1, 1] }), replay.log);
    scene.add(...made.nodes);
    channels.push(...made.channels);
  }
  for (const { index, label, shape, motion } of shown.filter((it) => !standsInForSoft(it, replay.parts))) {
    const key = JSON.stringify(looks[index]);
    if (!materials.has(key)) materials.set(key, materialOf(looks[index]));
    const mesh = Object.assign(new Mesh(shape, materials.get(key)), { name: label });
    mesh.position.fromArray(motion.t.values);
    mesh.quaternion.fromArray(motion.r.values);
    mesh.scale.fromArray(motion.s.values);
    scene.add(mesh);
    for (const [property, track] of Object.entries({
      position: motion.t,
      quaternion: motion.r,
      scale: motion.s,
    })) {
      // By identity, since three.js would tamper with a name.
      if (track.isInFrames) channels.push(channel(`${mesh.uuid}.${property}`, track, replay.log));
    }
  }
  const animations = channels.length > 0 ? [new AnimationClip(replay.title, -1, channels)] : [];
  const result = await new GLTFExporter().parseAsync(scene, { binary, animations, trs: true });
  if (result instanceof ArrayBuffer) return new Blob([result], { type: "model/gltf-binary" });
  return new Blob([JSON.stringify(result), "\n"], { type: "model/gltf+json" });
}

/** A track, held up to the last frame of its log. */
function channel(name: string, { frames, values }: Track, log: Log): KeyframeTrack {
  const width = values.length / frames.length;
  const isShort = frames[frames.length - 1] < log.frames - 1;
  const times = [...frames, ...(isShort ? [log.frames - 1] : [])].map((frame) => frame * log.timeStep);
  const held = [...values, ...(isShort ? values.subarray(-width) : [])];
  return width === 4
    ? new QuaternionKeyframeTrack(name, times, held)
    : new VectorKeyframeTrack(name, times, held);
}

function materialOf({ color: [red, green, blue], opacity, metallic, roughness }: Look): MeshStandardMaterial {
  const color = new Color().setRGB(red, green, blue, SRGBColorSpace);
  return new MeshStandardMaterial({
    color,
    opacity,
    transparent: opacity < 1,
    metalness: metallic,
    roughness,
  });
}
