// Our glTF files, in the hands of Khronos' validator and of a reader that is not three.js.

import { type Document, type Node, NodeIO } from "@gltf-transform/core";
import { expect } from "@playwright/test";
import { validateBytes } from "gltf-validator";

import { expectSamePose, lerp, type Log, poseAt, sampleTimes, slerp } from "./logs";

export async function readValid(bytes: Buffer) {
  const { issues } = await validateBytes(new Uint8Array(bytes));
  expect(issues.messages.filter(({ severity }) => severity <= 1)).toEqual([]);
  if (bytes.toString("latin1", 0, 4) === "glTF") return new NodeIO().readBinary(new Uint8Array(bytes));
  return new NodeIO().readJSON({ json: JSON.parse(bytes.toString()), resources: {} });
}

function poseIn(document: Document, node: Node, time: number) {
  const channels = document.getRoot().listAnimations()[0]?.listChannels() ?? [];
  const valueOf = (path: string, own: number[]) => {
    const sampler = channels
      .find((it) => it.getTargetNode() === node && it.getTargetPath() === path)
      ?.getSampler();
    if (!sampler) return own;
    const times = [...sampler.getInput()!.getArray()!];
    const key = times.findLastIndex((it) => it <= time);
    const next = Math.min(key + 1, times.length - 1);
    const [from, to] = [key, next].map((it) => sampler.getOutput()!.getElement(it, []));
    if (path === "rotation")
      expect(from.reduce((sum, part, at) => sum + part * to[at], 0)).toBeGreaterThan(-1e-6);
    return (path === "rotation" ? slerp : lerp)(
      from,
      to,
      (time - times[key]) / (times[next] - times[key] || 1),
    );
  };
  return {
    t: valueOf("translation", node.getTranslation()),
    r: valueOf("rotation", node.getRotation()),
    s: valueOf("scale", node.getScale()),
  };
}

/** The file is valid, has one animation as long as the log, and has the logged poses. */
export async function expectToPlayLike(bytes: Buffer, log: Log) {
  const document = await readValid(bytes);
  const [nodes, animations] = [document.getRoot().listNodes(), document.getRoot().listAnimations()];
  expect(nodes.map((node) => node.getName())).toEqual(log.objects.map((object) => object.name));
  expect(animations).toHaveLength(log.objects.every((object) => object.static) ? 0 : 1);
  for (const sampler of animations.flatMap((it) => it.listSamplers())) {
    expect(sampler.getInput()!.getMax([])[0]).toBeCloseTo((log.frames.length - 1) * log.timeStep, 4);
  }
  for (const time of sampleTimes(log)) {
    log.objects.forEach((object, index) => {
      expectSamePose(
        poseIn(document, nodes[index], time),
        poseAt(log, object, time),
        `${object.name} at ${time}`,
      );
    });
  }
}

/** The bounds of a node's mesh in its own axes, and its volume, which is negative if it is inside out. */
export function measure(node: Node) {
  const [primitive] = node.getMesh()!.listPrimitives();
  const [positions, indices] = [primitive.getAttribute("POSITION")!, primitive.getIndices()];
  let volume = 0;
  for (let first = 0; first < (indices ?? positions).getCount(); first += 3) {
    const [a, b, c] = [0, 1, 2].map((it) =>
      positions.getElement(indices?.getScalar(first + it) ?? first + it, []),
    );
    for (const i of [0, 1, 2])
      volume += (a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])) / 6;
  }
  const rounded = (values: number[]) => values.map((it) => Math.round(it * 1e4) / 1e4 + 0);
  return { min: rounded(positions.getMin([])), max: rounded(positions.getMax([])), volume };
}
