// `rabbitstew view` serves what it was given, to whoever has the address that it prints, and nothing else.

import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { fileURLToPath } from "node:url";

import { expect, test } from "./desk";
import { rolling } from "./logs";

/** Sends a path within an address, and a Host header, just as they are given. */
async function ask(address: string, path: string, host?: string) {
  const { hostname, port, pathname } = new URL(address);
  const [response] = await once(
    get({ hostname, port, path: pathname + path.slice(1), headers: host === undefined ? {} : { host } }),
    "response",
  );
  return { status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() };
}

test("it listens on loopback, and refuses a foreign Host", async ({ desk }) => {
  const { address } = await desk.view([desk.write("a.json", rolling())]);
  const port = Number(/^http:\/\/127\.0\.0\.1:(\d+)\/[\da-f]{32}\/$/.exec(address)![1]);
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

test("no route of view, drive or watch answers without the token", async ({ desk, request }) => {
  desk.run(
    "run",
    "ball",
    "--out=r",
    "--generations=1",
    "--set=populations.ball.size=4",
    "--set=analysis.audit=false",
  );
  const trial = ["GET ", "POST tabs/1/start"];
  const tokens = new Set();
  for (const [words, routes] of [
    [
      "view r",
      [
        "GET ",
        "GET player",
        "GET replay?name=replays/ball-r1.json",
        "GET report",
        "GET report.json",
        "GET status",
        "POST steering",
      ],
    ],
    ["drive ball", [...trial, "POST tabs/1/step", "POST tabs/1/replay", "POST tabs/1/close"]],
    ["watch flock", [...trial, "POST tabs/1/step"]],
  ] as const) {
    const { address } = await desk.serve(words.split(" "));
    const [origin, token] = [new URL(address).origin, address.split("/")[3]];
    tokens.add(token);
    for (const [method, path] of routes.map((it) => it.split(" "))) {
      const answer = await request.fetch(address + path, { method });
      // An empty body is no step, and no steering.
      expect(answer.status(), `${words} ${path}`).toBe(/step|steering/.test(path) ? 422 : 200);
      expect(answer.headers()["referrer-policy"]).toBe("no-referrer");
      expect(await answer.text()).not.toContain(token);
      for (const wrong of ["", `${"0".repeat(32)}/`, `${token.slice(0, -1)}/`, `${token}0/`]) {
        const refusal = await request.fetch(`${origin}/${wrong}${path}`, { method });
        expect([refusal.status(), await refusal.text()]).toEqual([
          403,
          expect.stringMatching(/^Open the whole address/),
        ]);
      }
    }
    expect((await request.get(address.slice(0, -1))).url()).toBe(address);
  }
  expect(tokens.size).toBe(3);
});

test("a host that a page fetches from is not told the address", async ({ desk, viewer }) => {
  desk.write("a.json", rolling());
  const [{ address }, host] = [
    await desk.view(["a.json"]),
    await desk.host({ "access-control-allow-origin": "*" }),
  ];
  const asked = viewer.page.waitForRequest(`${host}a.json`);
  await viewer.open(`${address}?log=${host}a.json`);
  expect((await (await asked).allHeaders()).referer).toBeUndefined();
});

test("the token gets into no QR code, and Share says what it is", async ({ desk, viewer }) => {
  await viewer.open((await desk.view([desk.write("a.json", rolling())])).address);
  await viewer.tab("Export");
  await expect(viewer.button("Filmstrip")).toBeVisible();
  await expect(viewer.control("With a QR code")).toHaveCount(0);
  await viewer.button("Share").click();
  await expect(viewer.page.getByRole("dialog")).toContainText("it has the token");
  await expect(viewer.page.getByRole("img", { name: "QR code" })).toHaveCount(0);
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

test(
  "it opens the user's browser with no token on its command line, and Ctrl-C ends it",
  { tag: "@firefox" },
  async ({ desk, page }) => {
    const [opened, home] = [desk.path("opened"), desk.path("home")];
    const environment = {
      HOME: home,
      BROWSER: desk.write("browser", `#!/bin/sh\necho "$@" >> '${opened}'\n`),
    };
    mkdirSync(home);
    chmodSync(environment.BROWSER, 0o755);
    const log = desk.write("a.json", rolling());
    await desk.view([log, "--no-open"], environment);
    const { address, child } = await desk.view([log], environment);
    await expect.poll(() => existsSync(opened) && readFileSync(opened, "utf8")).toMatch(/^file:\S+\n$/);
    const given = readFileSync(opened, "utf8").trim();
    expect(given).not.toContain(address.split("/")[3].slice(0, 8));
    expect(statSync(fileURLToPath(given)).mode & 0o777).toBe(0o600);
    await page.goto(given, { waitUntil: "commit" });
    await expect.poll(() => page.url()).toContain(address);

    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([0, null]);
    expect(readdirSync(home)).toEqual([]);
  },
);
