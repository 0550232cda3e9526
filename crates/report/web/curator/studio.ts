// Takes pictures and videos of champions with the viewer's own Export tab.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

import { type Browser, chromium, type Page } from "@playwright/test";

import { CARD, CLIP, stillWebp } from "./encoding";
import type { Pictures, Theme } from "./folder";
import type { Log, Rabbitstew } from "./rabbitstew";
import type { Moment, Subject } from "./subjects";

/** Pictures and videos are taken this many times larger than they are wanted, and shrunk. */
const OVERSIZE = 2;
/** In milliseconds. Without a graphics card a video takes long. */
const PATIENCE = 600_000;

export class Studio {
  private constructor(
    private readonly browser: Browser,
    private readonly rabbitstew: Rabbitstew,
  ) {}

  static async open(rabbitstew: Rabbitstew): Promise<Studio> {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? installedChromium() });
    return new Studio(browser, rabbitstew);
  }

  async pictures(champion: string, { population, moment, view }: Subject): Promise<Pictures> {
    const [log, address] = [this.rabbitstew.log(champion), this.rabbitstew.page(champion)];
    const link = `${address}#${view}&t=${timeOf(moment, log, population)}`;
    const take = async (theme: Theme): Promise<Buffer> =>
      stillWebp(
        await this.export(`${link}&theme=${theme}`, "PNG", {
          Width: OVERSIZE * CARD.width,
          Height: OVERSIZE * CARD.height,
        }),
      );
    return { light: await take("light"), dark: await take("dark") };
  }

  /** The start of a champion's trial, as WebM. */
  clip(champion: string, { view }: Subject): Promise<Buffer> {
    const keys = `${view}&range=0,${CLIP.seconds}&theme=light`;
    const settings = {
      Width: OVERSIZE * CLIP.width,
      Height: OVERSIZE * CLIP.height,
      "Frames a second": CLIP.rate,
    };
    return this.export(`${this.rabbitstew.page(champion)}#${keys}`, "WebM", settings);
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  /** Opens a link, fills in fields of the Export tab by their labels, and presses one of its buttons. */
  private async export(link: string, button: string, fields: Record<string, number>): Promise<Buffer> {
    const page = await this.browser.newPage({
      viewport: { width: 700, height: 500 },
      reducedMotion: "reduce",
    });
    try {
      await page.goto(link);
      await page.getByRole("button", { name: "Panel" }).click();
      await page.getByRole("tab", { name: "Export" }).click();
      for (const [name, value] of Object.entries(fields)) {
        const field = page.getByRole("spinbutton", { name, exact: true });
        await field.fill(String(value));
        await field.blur();
      }
      return await download(page, button);
    } finally {
      await page.close();
    }
  }
}

async function download(page: Page, button: string): Promise<Buffer> {
  const [file] = await Promise.all([
    page.waitForEvent("download", { timeout: PATIENCE }),
    page.getByRole("button", { name: button, exact: true }).click(),
  ]);
  return readFileSync(await file.path());
}

/** In seconds. */
function timeOf(moment: Moment, { timeStep, frames, rabbitstew }: Log, name: string): number {
  if (moment !== "highest") return moment * (frames.length - 1) * timeStep;
  const heights = rabbitstew.contestants.find((it) => it.name === name)?.centre?.map(([, y]) => y) ?? [0];
  return heights.indexOf(Math.max(...heights)) * timeStep;
}

/** If none is on the PATH, Playwright looks for its own. */
function installedChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
}
