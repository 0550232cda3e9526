// What every test gets: an empty folder with the command line, and the viewer as a user meets it.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { test as base, expect } from "@playwright/test";

import { Viewer } from "./viewer";

export const ROOT = resolve(import.meta.dirname, "../../../..");
export const BINARY = resolve(ROOT, process.env.RABBITSTEW ?? "target/debug/rabbitstew");

export class Desk {
  private readonly folder = mkdtempSync(join(tmpdir(), "rabbitstew-"));
  private readonly children: ChildProcess[] = [];
  private readonly servers: Server[] = [];

  path(name: string) {
    return resolve(this.folder, name);
  }

  /** Writes text or bytes as they are, and anything else as JSON. Returns the path. */
  write(name: string, contents: unknown) {
    const isRaw = typeof contents === "string" || contents instanceof Uint8Array;
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), isRaw ? contents : JSON.stringify(contents));
    return this.path(name);
  }

  read(name: string) {
    return readFileSync(this.path(name));
  }

  json(name: string) {
    return JSON.parse(this.read(name).toString());
  }

  run(...words: string[]) {
    return execFileSync(BINARY, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /** A small contest, in the folder `r`. */
  evolve() {
    const sets = ["world.seconds=3", "world.warm_up=1", "world.starts=1", "champions.every=2"];
    sets.push("populations.holistic.size=8", "populations.conventional.size=8", "analysis.trials=2");
    return this.run("run", "contest", "--out=r", "--generations=4", ...sets.map((it) => `--set=${it}`));
  }

  /** Exports these files, or logs by their names, as `page.html`. Returns its address on disk. */
  page(inputs: string[] | Record<string, unknown> = []) {
    const paths = Array.isArray(inputs)
      ? inputs
      : Object.entries(inputs).map(([name, log]) => this.write(name, log));
    this.run("export", ...paths, "-o", "page.html");
    return pathToFileURL(this.path("page.html")).href;
  }

  /** Starts a command, which ends with the test at the latest. */
  start(words: string[], environment = {}) {
    const child = spawn(BINARY, words, { cwd: this.folder, env: environment });
    this.children.push(child);
    return child;
  }

  /** Starts `rabbitstew view`, with no display unless `environment` gives one. */
  view(words: string[], environment = {}) {
    return this.serve(["view", ...words], environment);
  }

  /** Starts a command that prints the address which it serves. */
  async serve(words: string[], environment = {}) {
    const child = this.start(words, environment);
    const [line] = await once(child.stdout, "data");
    return { address: String(line).trim(), child };
  }

  /** Serves the folder as a plain static host would. Returns its address. */
  async host(headers = {}) {
    const server = createServer((request, response) => {
      const path = this.path(`.${decodeURIComponent(new URL(request.url!, "http://localhost").pathname)}`);
      const type = path.endsWith(".html") ? "text/html" : "application/octet-stream";
      if (existsSync(path))
        response.writeHead(200, { "content-type": type, ...headers }).end(readFileSync(path));
      else response.writeHead(404, headers).end();
    });
    this.servers.push(server.listen(0, "127.0.0.1"));
    await once(server, "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  }

  clear() {
    for (const child of this.children) child.kill("SIGKILL");
    for (const server of this.servers) server.close().closeAllConnections();
    rmSync(this.folder, { recursive: true, maxRetries: 5 });
  }
}

export const test = base.extend<{ desk: Desk; viewer: Viewer }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  desk: async ({}, use) => {
    const desk = new Desk();
    await use(desk);
    desk.clear();
  },
  viewer: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on(
      "console",
      (line) => /Security Policy|THREE.WebGLProgram/.test(line.text()) && errors.push(line.text()),
    );
    await use(new Viewer(page));
    expect(errors).toEqual([]);
  },
});

export { expect };
