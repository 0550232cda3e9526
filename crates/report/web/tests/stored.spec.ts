// The replays that users stored with any release still play.

import { readdirSync } from "node:fs";
import { join } from "node:path";

import { expect, ROOT, test } from "./desk";

const STORED = join(ROOT, "crates/rabbitstew/tests/stored");

test("each stored replay opens as it is", async ({ desk, viewer }) => {
  const names = readdirSync(STORED, { recursive: true, encoding: "utf8" });
  const replays = names.filter((name) => /replays.*r1.*\.json$/.test(name)).map((it) => join(STORED, it));
  expect(replays.length).toBeGreaterThan(2);
  await viewer.open(desk.page());
  for (const path of replays) {
    await viewer.choose(path);
    await expect(viewer.title).toHaveText(desk.json(path).name);
    await expect(viewer.alert).toBeHidden();
  }
});
