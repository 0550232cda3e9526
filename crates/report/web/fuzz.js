// A target for Jazzer.js, which `scripts/fuzz` runs: the viewer's readers may refuse anything, but only with a `Fault`.
//
// An input is a log. Whatever follows its first zero byte is a swarm's stream, not yet compressed, so that mutations reach it.

import { deflateSync } from "node:zlib";

import { Fault } from "./src/log/fault";
import { readWhole } from "./src/log/read";
import { decode, parse } from "./src/log/syntax";

export async function fuzz(input) {
  const end = input.indexOf(0);
  try {
    const file = parse(decode(end < 0 ? input : input.subarray(0, end)), []);
    const [swarm, stream] = [file.rabbitstew?.swarm, input.subarray(end + 1)];
    if (end >= 0 && swarm instanceof Object)
      Object.assign(swarm, { bytes: stream.length, data: deflateSync(stream).toString("base64") });
    await readWhole(file, []);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
  }
}
