// `rabbitstew watch` redraws its page many times a second, and that must not touch what the user types.

import { expect, test } from "./desk";

test(
  "an id that is typed key by key as the swarm runs is the one that is sent",
  { tag: "@firefox" },
  async ({ desk, viewer }) => {
    const { address } = await desk.serve([
      "watch",
      "flock",
      "--set=world.seconds=3000",
      "--set=world.robots=130",
    ]);
    const { page } = viewer;
    await page.goto(address);
    await viewer.ready();
    if (await viewer.button("Go").isVisible()) await viewer.button("Go").click();
    const [id, timer] = [viewer.control("Id"), page.getByRole("timer")];
    await id.focus();
    for (const key of ["1", "9", "Backspace", "2", "3"]) {
      await page.keyboard.press(key);
      const before = parseFloat(await timer.innerText());
      await expect.poll(async () => parseFloat(await timer.innerText())).toBeGreaterThan(before);
    }
    await expect(id).toHaveValue("123");
    const sent = await page.evaluate(
      () =>
        new Promise((resolve) => (window.fetch = (_, options) => new Promise(() => resolve(options?.body)))),
    );
    expect(JSON.parse(sent as string).chosen).toBe(123);
  },
);
