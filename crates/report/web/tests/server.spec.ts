// `rabbitstew view` serves what it was given, to this computer, and nothing else.

import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { get } from "node:http";

import { expect, test } from "./desk";
import { rolling } from "./logs";

/** Sends a path and a Host header just as they are given. */
async function ask(address: string, path: string, host?: string) {
  const { hostname, port } = new URL(address);
  const [response] = await once(
    get({ hostname, port, path, headers: host === undefined ? {} : { host } }),
    "response",
  );
  return { status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() };
}

test("it listens on loopback, and refuses a foreign Host", async ({ desk }) => {
  const { address } = await desk.view([desk.write("a.json", rolling())]);
  const port = Number(/^http:\/\/127\.0\.0\.1:(\d+)\/$/.exec(address)![1]);
  if (process.platform === "linux") {
    const hex = port.toString(16).toUpperCase().padStart(4, "0");
    expect(readFileSync("/proc/net/tcp", "utf8")).toContain(`0100007F:${hex} 00000000:0000 0A`);
  }
  for (const path of ["/", "/replay?name=a.json"]) {
    for (const host of [`127.0.0.1:${port}`, "localhost:8000", "LOCALHOST", "[::1]:80"]) {
      expect((await ask(address, path, host)).status, host).toBe(200);
    }
    for (const host of [
      `example.org:${port}`,
      "localhost.example.org",
      "127.0.0.1.example.org",
      "localhost:1@example.org",
    ]) {
      expect((await ask(address, path, host)).status, host).toBe(403);
    }
  }
});

test("no request reaches a file that it was not given", async ({ desk }) => {
  const secret = desk.write("secret.json", { ...rolling(), name: "secret" });
  desk.write("given/a.json", rolling());
  desk.write("given/.hidden/b.json", { ...rolling(), name: "secret" });
  desk.write("given/notes.json", { key: "secret" });
  symlinkSync(secret, desk.path("given/link.json"));
  const { address } = await desk.view(["given"]);
  expect(JSON.parse((await ask(address, "/replay?name=a.json")).text)).toEqual(rolling());
  for (const name of [
    "../secret.json",
    "..%2Fsecret.json",
    secret,
    "link.json",
    "notes.json",
    ".hidden/b.json",
  ]) {
    for (const path of [`/${name}`, `/replay?name=${name}`])
      expect(await ask(address, path), path).toEqual({ status: 404, text: "" });
  }
});

test("files of one name from two runs are told apart, and a reload finds new ones", async ({
  desk,
  viewer,
}) => {
  desk.write("one/log.json", rolling(1));
  desk.write("two/log.json", rolling(2));
  desk.write("more/g9.json", rolling(9));
  const { address } = await desk.view(["one/log.json", "two/log.json", "more"]);
  desk.write("more/g10.json", rolling(10));
  await viewer.open(address);
  const list = viewer.page.getByRole("list", { name: "Replays" });
  await expect(list.getByRole("button")).toHaveText(["one/log", "two/log", "more/g9", "more/g10"]);
  await expect(list.getByRole("checkbox", { checked: true })).toHaveCount(3);
});

test("a broken log in a folder is reported in the page and in the terminal", async ({ desk, viewer }) => {
  desk.write("logs/a.json", { ...rolling(), frames: [{ ball: { t: [1] } }] });
  const { address, child } = await desk.view(["logs"]);
  let said = "";
  child.stderr.on("data", (text) => (said += text));
  await viewer.open(address);
  const fault = 'logs/a.json: frame 0, object "ball": t: expected 3 numbers, not [1]';
  await expect(viewer.alert).toHaveText(fault);
  await expect.poll(() => said).toContain(fault);
});

test("it opens the user's browser unless told not to, and Ctrl-C ends it", async ({ desk }) => {
  const opened = desk.path("opened");
  const environment = { BROWSER: desk.write("browser", `#!/bin/sh\necho "$1" >> '${opened}'\n`) };
  chmodSync(environment.BROWSER, 0o755);
  await desk.view(["--no-open"], environment);
  const { address, child } = await desk.view([], environment);
  await expect.poll(() => existsSync(opened) && readFileSync(opened, "utf8")).toBe(`${address}\n`);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
});
