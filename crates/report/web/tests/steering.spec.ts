// The live report sends what is typed, and shows what is in force.

import { once } from "node:events";

import type { Page } from "@playwright/test";

import { type Desk, expect, test } from "./desk";

/** It goes on for far longer than a test. */
const STUDY = `
generations = 100000
champions.every = 1000
analysis = { trials = 1, audit = false }
world = { kind = "push", seconds = 1 }
populations.balls = { size = 6, body.kind = "ball", brain.kind = "dense" }
`;

/** Starts the study on one thread, so that its runs go one after another. */
async function start(desk: Desk, ...flags: string[]) {
  const run = desk.start(["run", "s.toml", "--out=r", "--threads=1", ...flags]);
  let said = "";
  run.stderr.on("data", (text) => (said += text));
  await once(run.stderr, "data");
  return {
    pause: async (page: Page) => {
      said = "";
      await page.getByRole("button", { name: "Pause" }).click();
      await expect.poll(() => said).toContain("paused from the live page");
    },
    stop: () => Promise.all([once(run, "exit"), run.kill("SIGINT")]),
  };
}

/** Starts a study, opens its live report, and pauses it. */
async function openPaused(desk: Desk, page: Page, study = STUDY, ...flags: string[]) {
  desk.write("s.toml", study);
  const run = await start(desk, ...flags);
  const { address } = await desk.view(["r"]);
  await page.goto(address);
  await run.pause(page);
  return { run, address, ...helmOf(page) };
}

function helmOf(page: Page) {
  const helm = page.getByRole("form", { name: "Steering" });
  const field = (name: string) => helm.getByRole("textbox", { name, exact: true });
  const press = (name: string) => helm.getByRole("button", { name }).click();
  return { helm, field, press, mutation: field("mutation"), answer: helm.getByRole("status") };
}

function wishes(desk: Desk) {
  return desk.json("r/runs/steering.json").searches.balls;
}

/** Waits until the page has had a status, and has drawn itself again. */
async function polled(page: Page) {
  await page.waitForResponse((it) => it.url().endsWith("/status"));
  await page.evaluate(() => new Promise((done) => setTimeout(() => requestAnimationFrame(done), 100)));
}

test(
  "what is typed key by key, with a poll after each, is what is sent",
  { tag: "@firefox" },
  async ({ desk, viewer: { page } }) => {
    const { field, mutation, answer, press } = await openPaused(desk, page);
    await mutation.selectText();
    for (const key of "0.25") {
      await page.keyboard.press(key);
      await polled(page);
    }
    await expect(mutation).toHaveValue("0.25");
    await expect(mutation).toHaveAccessibleDescription("Not sent yet; it is 1.");
    await press("Apply");
    await expect(answer).toHaveText("Sent mutation = 0.25 for balls.");
    expect(wishes(desk)).toEqual({ mutation: 0.25 });
    await expect(mutation).toHaveAccessibleDescription("Still 1 in 1 run, until the next generation.");

    for (const [name, text, refusal] of [
      ["mutation", "0,25", "not “0,25”"],
      ["mutation", " ", "must be a number"],
      ["mutation", "-1", "mutation must be from 0"],
      ["survival", "1", "survival must be from 0"],
    ]) {
      await field(name).selectText();
      await page.keyboard.type(`${text}\n`);
      await expect(answer).toContainText(refusal);
      await expect(field(name)).toHaveValue(text);
      await press("Discard");
    }
    await expect(mutation).toHaveValue("0.25");
    expect(wishes(desk)).toEqual({ mutation: 0.25 });
  },
);

test(
  "Go on sends what has been edited, or stays paused if that is refused",
  { tag: "@firefox" },
  async ({ desk, viewer: { page } }) => {
    const { run, helm, mutation, answer, press } = await openPaused(desk, page);
    const pausedAt = desk.json("r/champions/balls-r1.json").generation;
    await mutation.fill("101");
    await press("Go on");
    await expect(answer).toContainText("Not done");
    await expect(helm.getByRole("heading")).toContainText("Paused");

    await mutation.fill("3");
    await press("Go on");
    await expect(page.getByRole("table", { name: "Changes to the search" })).toContainText(
      `balls-r1${pausedAt + 1}mutation = 3`,
    );
    await expect(helm.getByRole("heading")).toHaveText("Running");
    await expect(mutation).toHaveValue("3");
    await expect(mutation).toHaveAccessibleDescription("");

    await run.stop();
    await expect(helm).toBeHidden();
    const generations = `--generations=${desk.json("r/champions/balls-r1.json").generation + 1}`;
    desk.run("run", "s.toml", "--out=r", generations);
    desk.run("run", "r/study.toml", "--out=again");
    desk.run("run", "s.toml", "--out=unsteered", generations);
    const [steered, again, unsteered] = ["r", "again", "unsteered"].map((it) =>
      desk.read(`${it}/generations.csv`).toString(),
    );
    expect([again === steered, unsteered === steered]).toEqual([true, false]);
  },
);

test(
  "a change outlasts a stop, shows after it, can be undone, and reaches every replicate",
  { tag: "@firefox" },
  async ({ desk, viewer: { page } }) => {
    const { run, field, mutation, answer, press } = await openPaused(desk, page, STUDY, "--replicates=2");
    await mutation.fill("0.5");
    await field("survival").fill("0.4");
    await press("Apply");
    await expect(answer).toContainText("Sent");
    // No run has taken it up yet.
    await run.stop();

    const resumed = await start(desk, "--replicates=2");
    await page.reload();
    await expect(mutation).toHaveAccessibleDescription("Still 1 in 1 run, until the next generation.");
    await expect(mutation).toHaveValue("0.5");
    await resumed.pause(page);
    await mutation.fill("1");
    await press("Apply");
    await expect(mutation).toHaveAccessibleDescription("Still 0.5 in 1 run, until the next generation.");
    await resumed.stop();

    const last = desk.json("r/champions/balls-r1.json").generation + 1;
    desk.run("run", "s.toml", "--out=r", "--replicates=2", `--generations=${last}`);
    const changes = desk.read("r/study.toml").toString().split("[[changes]]").slice(1);
    expect(changes.map((it) => it.replace(/\s+/g, " ").trim())).toEqual([
      expect.stringMatching(/replicate = 1 \S+ mutation = 0.5 survival = 0.4$/),
      expect.stringMatching(`^generation = ${last} .* replicate = 1 \\S+ mutation = 1$`),
      expect.stringMatching(/^generation = 1 .* replicate = 2 \S+ survival = 0.4$/),
    ]);
  },
);

test("the panel names the runs that a change cannot reach, and leaves a scheduled key to the study", async ({
  desk,
  viewer: { page },
}) => {
  const study = `${STUDY}sweep.generations = [2, 100000]
    changes = [{ generation = 2, population = "balls", search.survival = 0.5 }]`;
  desk.write("s.toml", study);
  const run = await start(desk);
  const { address } = await desk.view(["r"]);
  await page.goto(address);
  const { helm, field, mutation, press } = helmOf(page);
  await expect(helm).toContainText("A change reaches only 1 of 2 runs: 1 has ended.");
  await expect(field("survival")).toHaveValue("0.5");
  await run.pause(page);
  await expect(field("survival")).not.toBeEditable();
  const refusal = await page.request.post(new URL("steering", address).href, {
    data: { searches: { balls: { survival: 0.3 } } },
  });
  expect(await refusal.text()).toContain("survival is set by the study's [[changes]]");

  await mutation.fill("2");
  await press("Go on");
  await expect(mutation).toHaveAccessibleDescription("1 run ended with 1.");
  await run.stop();

  // The study's file now has its own plan for that key.
  desk.write(
    "s.toml",
    study.replace("}]", '}, { generation = 99999, population = "balls", search.mutation = 4 }]'),
  );
  await (await start(desk)).stop();
  expect(wishes(desk)).toEqual({});
});

test("a tab that is out of date undoes nothing of another's", async ({ desk, viewer: { page }, context }) => {
  const { address, mutation, answer, press } = await openPaused(desk, page);
  const other = await context.newPage();
  await other.goto(address);
  const stale = helmOf(other);
  await stale.field("survival").fill("0.4");
  const status = await (await page.request.get(new URL("status", address).href)).text();
  await other.route("**/status", (route) => route.fulfill({ body: status }));

  await mutation.fill("2");
  await press("Apply");
  await expect(answer).toContainText("Sent");
  await stale.press("Apply");
  await expect(stale.answer).toContainText("Sent");
  expect(wishes(desk)).toEqual({ mutation: 2, survival: 0.4 });
});

test("a running study fills its page, and keeps the generation that is chosen on its slider", async ({
  desk,
  viewer: { page },
}) => {
  const study = STUDY.replace("every = 1000", "every = 1").replace("100000", "5");
  desk.write("s.toml", study);
  desk.run("run", "s.toml", "--out=r");
  await page.goto(`${(await desk.view(["r"])).address}report`);
  const [slider, title] = [
    page.getByLabel("Generation", { exact: true }),
    page.frameLocator("iframe").getByRole("heading", { level: 1 }),
  ];
  await expect(title).toHaveText("balls champion, generation 5");
  await slider.fill("1");
  await expect(title).toHaveText("balls alone, generation 2");
  await title.evaluate(() => Object.assign(window, { isSameLoad: true }));

  // The slider now has every third generation from the first.
  desk.run("run", "s.toml", "--out=r", "--generations=50");
  await expect(slider).toHaveAttribute("max", "18");
  await expect(slider).toHaveValue("1");
  await expect(title).toHaveText("balls alone, generation 2");
  expect(await title.evaluate(() => "isSameLoad" in window)).toBe(true);
  await slider.fill("18");
  await expect(title).toHaveText("balls alone, generation 50");
});
