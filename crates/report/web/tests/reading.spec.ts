// The page reads logs as the command line does, and as the schema says.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, ROOT, test } from "./desk";
import { fitsSchema, rolling } from "./logs";
import { blot } from "./viewer";

const CASES = JSON.parse(readFileSync(join(ROOT, "crates/replay/tests/logs.json"), "utf8"));

test("each case gives the warnings or the fault that the command line gives", async ({
  desk,
  viewer,
  page,
}) => {
  await viewer.open(desk.page());
  await viewer.tab("Replays");
  for (const [index, { log, fault, warnings }] of CASES.entries()) {
    await viewer.choose(desk.write(`${index}.json`, log));
    if (fault) {
      await expect(viewer.alert, log).toContainText(`${index}.json: `);
      await expect(viewer.alert, log).toContainText(fault);
    } else {
      await expect(page.getByRole("button", { name: /warning/ }), log).toHaveCount(
        Math.sign(warnings.length),
      );
      await expect(page.locator("li[aria-current=true]"), log).toHaveText(String(index));
      await expect(viewer.control("Details").getByRole("paragraph"), log).toHaveCount(warnings.length);
      await expect(viewer.control("Details").getByRole("paragraph"), log).toContainText(warnings);
    }
  }
});

test("the schema refuses each broken case that a schema can, and takes the plain ones", () => {
  for (const { log, fault, warnings, passesSchema } of CASES) {
    const isJson = !/is empty|JSON has no|not JSON|cut short/.test(fault) && !log.includes("1e999");
    if (fault ? isJson : warnings.length === 0)
      expect(fitsSchema(JSON.parse(log)), log).toBe(!fault || !!passesSchema);
  }
});

test("a log opens however its text was saved", async ({ desk, viewer }) => {
  const text = JSON.stringify({ ...rolling(), name: "Café" }, null, 1).replaceAll("\n", "\r\n");
  const marked = `\ufeff${text}`;
  const files = [
    Buffer.from(marked),
    Buffer.from(marked, "utf16le"),
    Buffer.from(marked, "utf16le").swap16(),
  ];
  for (const file of files) {
    await viewer.open(desk.page());
    await viewer.choose(desk.write("log.json", file));
    await expect(viewer.title).toHaveText("Café");
  }
});

test("a broken log leaves the last one playing, and names its line", async ({ desk, viewer }) => {
  await viewer.open(desk.page({ "good.json": rolling() }));
  await viewer.choose(desk.write("bad.json", '{"frames": [\n{},\n{"ball": {"t": [NaN]}}]}'));
  await expect(viewer.alert).toHaveText(/^bad.json: line 3: frame 1, object "ball": JSON has no NaN/);
  await viewer.button("Dismiss").click();
  expect(blot(await viewer.picture(), "red").share).toBeGreaterThan(0.001);
});

test("names from a log stay text", async ({ desk, viewer, page }) => {
  const markup = '</script><img src=x onerror="document.title=`broken`"><!--';
  const signals = [{ name: markup, unit: markup, values: [1, 2] }];
  const log = {
    name: markup,
    timeStep: 1,
    rabbitstew: { contestants: [{ name: markup, measures: { [markup]: markup }, signals }] },
    objects: [{ name: markup, mesh: "cube", rabbitstew: { contestant: 0 } }],
    frames: [{ [markup]: { t: [0, 0, 0] }, [`${markup}2`]: {} }, {}],
  };
  const file = "<script><img src=x onerror=alert(1)><!--.json";
  await viewer.open(`${desk.page({ [file]: log })}#select=${encodeURIComponent(markup)}`);
  await expect(viewer.title).toHaveText(markup);
  for (const tab of ["Replays", "Objects", "Scene"]) {
    await viewer.tab(tab);
    await expect(page.getByRole("tabpanel")).toContainText(markup);
    await expect(page.locator("img")).toHaveCount(0);
  }
  await viewer.choose(desk.write("bad.json", { ...log, objects: [{ name: "<img src=x>", mesh: "<b>" }] }));
  await expect(viewer.alert).toContainText('object "<img src=x>": unknown mesh "<b>"');
  await expect(page).toHaveTitle(`${markup} – Rabbitstew`);
});
