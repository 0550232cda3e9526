// The viewer, driven by what a user sees and nothing else.

import { readFileSync } from "node:fs";

import { expect, type Page } from "@playwright/test";
import { PNG } from "pngjs";

export class Viewer {
  constructor(readonly page: Page) {}

  async open(address: string) {
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await this.ready();
  }

  async ready() {
    await expect(this.page.getByRole("main")).toHaveAttribute("aria-busy", "false");
  }

  async choose(...paths: string[]) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open files").click();
    await (await chooser).setFiles(paths);
    await this.ready();
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  control(label: string) {
    return this.page.getByLabel(label, { exact: true });
  }

  get title() {
    return this.page.getByRole("heading", { level: 1 });
  }

  get alert() {
    return this.page.getByRole("alert");
  }

  async tab(name: string) {
    if (await this.page.getByRole("tablist").isHidden()) await this.button("Panel").click();
    await this.page.getByRole("tab", { name }).click();
  }

  /** Enters numbers by the labels of their fields. */
  async enter(values: Record<string, number>) {
    for (const [name, value] of Object.entries(values)) {
      const field = this.page.getByRole("spinbutton", { name, exact: true });
      await field.fill(String(value));
      await field.blur();
    }
  }

  async time() {
    return Number(await this.control("Time").inputValue());
  }

  seek(time: number) {
    return this.control("Time").fill(String(time));
  }

  async position() {
    return (await this.control("Position").innerText()).split(",").map(Number);
  }

  /** The picture, once it has come to rest. */
  async picture() {
    const canvas = this.page.getByRole("img", { name: "The replay" });
    for (let before = Buffer.alloc(0); ;) {
      await this.page.evaluate(
        () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
      );
      const now = await canvas.screenshot();
      if (now.equals(before)) return PNG.sync.read(now);
      before = now;
    }
  }

  /** Presses a button of the Export tab, and returns the file. */
  async export(name: string) {
    await this.tab("Export");
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(name).click()]);
    return readFileSync(await download.path());
  }

  async link() {
    await this.button("Share").click();
    const link = await this.control("Link").inputValue();
    await this.button("Close").click();
    return link;
  }
}

type Image = { width: number; height: number; data: Uint8Array };
/** Where to look, and by how much of 255 a colour must stand out. */
type Search = { left?: number; right?: number; top?: number; bottom?: number; margin?: number };

/**
 * The pixels in which one primary colour stands out: their share of the image, and their middle.
 * Places are shares of the whole image too.
 */
export function blot(image: Image, primary: "red" | "green" | "blue", search: Search = {}) {
  const { width, height, data } = image;
  const { left = 0, right = 1, top = 0, bottom = 1, margin = 70 } = search;
  const own = ["red", "green", "blue"].indexOf(primary);
  let [count, x, y] = [0, 0, 0];
  for (let row = Math.floor(top * height); row < bottom * height; row++) {
    for (let column = Math.floor(left * width); column < right * width; column++) {
      const part = (offset: number) => data[4 * (row * width + column) + ((own + offset) % 3)];
      if (part(0) - Math.max(part(1), part(2)) < margin) continue;
      [count, x, y] = [count + 1, x + column + 0.5, y + row + 0.5];
    }
  }
  return { share: count / (width * height), x: x / count / width, y: y / count / height };
}
