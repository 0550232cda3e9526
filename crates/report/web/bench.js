// Measures the viewer in Chromium: `node bench.js RABBITSTEW [LOG]...`. Logs of 2 and 100 MB are made up.
// With `--swarms` in place of logs, it measures only flocks of 10,000 and 250,000 rovers.
// The peer is the least that any viewer must do: fetch the file, parse it, and draw a triangle.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

import { chromium } from "@playwright/test";

const [binary, ...given] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "rabbitstew-"));
const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";

/**
 * Parts that swing as they go along, with every digit written, as Review's loggers do.
 * @type {(name: string, megabytes: number, parts: number) => string}
 */
function makeLog(name, megabytes, parts) {
  const meshes = ["cube", "sphere", "cylinder"];
  const objects = Array.from({ length: parts }, (_, it) => ({
    name: `part${it}`,
    mesh: meshes[it % 3],
    scale: [0.2, 0.4, 0.2],
  }));
  const frame = (time) => {
    const pose = (it) => ({
      t: [time + (it % 10) * 0.7, 1 + 0.3 * Math.sin(5 * time + it), Math.floor(it / 10) * 0.7],
      r: [0, 0, Math.sin(time + it), Math.cos(time + it)],
    });
    return Object.fromEntries(objects.map((object, it) => [object.name, pose(it)]));
  };
  const frames = [];
  for (let size = 0; size < megabytes * 2 ** 20; size += frames.at(-1).length) {
    frames.push(JSON.stringify(frame(frames.length * 0.02)));
  }
  const path = join(folder, `${name}.json`);
  writeFileSync(
    path,
    `{"name":"${name}","timeStep":0.02,"objects":${JSON.stringify(objects)},"frames":[${frames}]}`,
  );
  return path;
}

/**
 * Lends `work` a page in a new browser, with nothing cached, and the address of `rabbitstew view`.
 * @type {<T>(logs: string[], work: (page: import("@playwright/test").Page, address: string) => Promise<T>) => Promise<T>}
 */
async function withViewer(logs, work) {
  const server = spawn(binary, ["view", "--no-open", ...logs]);
  const address = String(await once(server.stdout, "data")).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    return await work(await browser.newPage({ viewport: { width: 1280, height: 720 } }), address);
  } finally {
    await browser.close();
    server.kill();
  }
}

/** In the page: milliseconds from the start of navigation until the first picture's pixels exist. */
function watchForFirstPicture() {
  const draw = WebGL2RenderingContext.prototype.drawElementsInstanced;
  globalThis.firstPicture = new Promise((resolve) => {
    WebGL2RenderingContext.prototype.drawElementsInstanced = function (...words) {
      draw.apply(this, words);
      WebGL2RenderingContext.prototype.drawElementsInstanced = draw;
      // After the rest of this picture; reading a pixel waits for all of it to be drawn.
      queueMicrotask(() => {
        this.readPixels(0, 0, 1, 1, this.RGBA, this.UNSIGNED_BYTE, new Uint8Array(4));
        resolve(performance.now());
      });
    };
  });
}

/** In the page: the peer. */
async function parseAndDraw(address) {
  const parsed = fetch(address).then((response) => response.json());
  const gl = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 }).getContext(
    "webgl2",
  );
  const program = gl.createProgram();
  const sources = [
    [gl.VERTEX_SHADER, "void main() { gl_Position = vec4(gl_VertexID % 2, gl_VertexID / 2, 0, 1); }"],
    [gl.FRAGMENT_SHADER, "out lowp vec4 colour; void main() { colour = vec4(1); }"],
  ];
  for (const [kind, source] of sources) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  await parsed;
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  return performance.now();
}

/** In the page: pictures a second, while it plays. */
async function pictureRate() {
  const start = performance.now();
  let pictures = 0;
  for (; performance.now() < start + 3000; pictures++) await new Promise(requestAnimationFrame);
  return (1000 * pictures) / (performance.now() - start);
}

/** @type {(path: string, runs: number) => Promise<void>} */
async function timeOpening(path, runs) {
  const [ours, sinceLoad, peer, rates] = [[], [], [], []];
  for (let run = 0; run < runs; run++) {
    await withViewer([path], async (page, address) => {
      await page.addInitScript(watchForFirstPicture);
      await page.goto(address);
      ours.push(await page.evaluate("firstPicture"));
      sinceLoad.push(
        ours.at(-1) - (await page.evaluate('performance.getEntriesByType("navigation")[0].loadEventEnd')),
      );
      rates.push(await page.evaluate(pictureRate));
    });
    await withViewer([path], async (page, address) => {
      await page.goto(`${address}replay`);
      peer.push(
        await page.evaluate(parseAndDraw, `${address}replay?name=${encodeURIComponent(basename(path))}`),
      );
    });
  }
  const [first, loaded, least, rate] = [ours, sinceLoad, peer, rates].map(median);
  const [size, slowest] = [(statSync(path).size / 2 ** 20).toFixed(1), ours.at(-1).toFixed(0)];
  console.log(
    `${basename(path)}, ${size} MB: first picture at ${first.toFixed(0)} ms (slowest ${slowest}), ` +
      `${loaded.toFixed(0)} ms after the page has loaded (slowest ${sinceLoad.at(-1).toFixed(0)}), ` +
      `${(first / least).toFixed(1)} times the peer's ${least.toFixed(0)} ms; then ${rate.toFixed(0)} pictures a second`,
  );
}

/**
 * It sorts them too.
 * @type {(values: number[]) => number}
 */
function median(values) {
  return values.sort((a, b) => a - b)[values.length >> 1];
}

/**
 * A flock as `rabbitstew run` records it: whole, and following a selected rover with its readings on show.
 * @type {(rovers: number, seconds: number) => Promise<void>}
 */
async function timeSwarm(rovers, seconds) {
  const out = join(folder, `flock-${rovers}`);
  const sets = [`--set=world.robots=${rovers}`, `--set=world.seconds=${seconds}`];
  execFileSync(binary, ["run", "flock", ...sets, `--out=${out}`], { stdio: "ignore" });
  const path = join(out, "replays/flock-r1.json");
  const [opening, whole, close] = [[], [], []];
  for (let run = 0; run < 5; run++) {
    await withViewer([path], async (page, address) => {
      await page.goto(address);
      await page.getByRole("timer").waitFor();
      opening.push(await page.evaluate("new Promise(requestAnimationFrame).then(() => performance.now())"));
      await page.getByRole("button", { name: "Plots" }).click();
      whole.push(await page.evaluate(pictureRate));
      await page.getByRole("button", { name: "Panel" }).click();
      await page.getByRole("tab", { name: "Swarm" }).click();
      await page.getByLabel("Id", { exact: true }).fill("0");
      await page.getByRole("button", { name: "Follow" }).click();
      close.push(await page.evaluate(pictureRate));
    });
  }
  console.log(
    `${rovers} rovers, ${(statSync(path).size / 2 ** 20).toFixed(1)} MB: first picture at ${median(opening).toFixed(0)} ms; ` +
      `then ${median(whole).toFixed(0)} pictures a second (slowest ${whole[0].toFixed(0)}), ` +
      `and ${median(close).toFixed(0)} following one (slowest ${close[0].toFixed(0)})`,
  );
}

/** @type {(paths: string[]) => Promise<void>} */
function watchMemory(paths) {
  return withViewer(paths, async (page, address) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(address);
    const [tools, browser] = [
      await page.context().newCDPSession(page),
      await page.context().browser().newBrowserCDPSession(),
    ];
    for (let opened = 1; opened <= 200; opened++) {
      const name = basename(paths[opened % paths.length], ".json");
      await page.getByRole("button", { name, exact: true }).click();
      await page.getByRole("heading", { name }).waitFor();
      if (opened % 40 !== 0) continue;
      await tools.send("HeapProfiler.collectGarbage");
      const { usedSize, backingStorageSize } = await tools.send("Runtime.getHeapUsage");
      const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
      const own = ({ id }) =>
        Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]) * 1024;
      const sizes = [usedSize + backingStorageSize, processInfo.map(own).reduce((a, b) => a + b)];
      const [heap, all] = sizes.map((it) => (it / 2 ** 20).toFixed(1));
      console.log(
        `after ${opened} replays: ${heap} MB in the page's heap, ${all} MB in all of Chromium's processes`,
      );
    }
  });
}

try {
  if (!given.includes("--swarms")) {
    for (const path of [makeLog("small", 2, 15), ...given]) await timeOpening(path, 7);
    await timeOpening(makeLog("large", 100, 100), 3);
    await watchMemory([makeLog("one", 2, 15), makeLog("two", 2, 30)]);
  }
  await timeSwarm(10_000, 60);
  await timeSwarm(250_000, 1);
} finally {
  rmSync(folder, { recursive: true });
}
