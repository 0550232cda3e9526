import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

/** The first of these programs that is on the PATH. */
function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const chromium = process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
const firefox = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");

export default defineConfig({
  testDir: "tests",
  outputDir: join(process.env.CARGO_TARGET_DIR ?? "../../../target", "playwright"),
  // Without a graphics card, one browser keeps two cores busy.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 900, height: 600 },
    // Replays then open paused.
    contextOptions: { reducedMotion: "reduce" },
  },
  projects: [
    { name: "chromium", use: { launchOptions: { executablePath: chromium } } },
    // The tests that type, or that depend on how text is laid out. This channel drives a stock Firefox by WebDriver BiDi.
    // From 1.65 on, Playwright sends it `emulation.setMediaFeaturesOverride`, which Firefox 153 ESR does not have.
    {
      name: "firefox",
      grep: /@firefox/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        // It cannot emulate media features, so a preference asks for little motion.
        contextOptions: {},
        launchOptions: { executablePath: firefox, firefoxUserPrefs: { "ui.prefersReducedMotion": 1 } },
      },
    },
  ],
});
