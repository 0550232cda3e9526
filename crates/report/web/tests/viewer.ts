// The viewer, driven by what a user sees and nothing else.

import { readFileSync } from "node:fs";

import { type Browser, devices, expect, type Page } from "@playwright/test";
import { PNG } from "pngjs";

export class Viewer {
  constructor(readonly page: Page) {}

  /** A viewer on a small upright phone, in a context of its own, which the caller closes. */
  static async onPhone(browser: Browser) {
    const context = await browser.newContext({
      ...devices["Pixel 7"],
      viewport: { width: 360, height: 640 },
      deviceScaleFactor: 1,
      reducedMotion: "reduce",
    });
    return new Viewer(await context.newPage());
  }

  /** Moves a finger along each path, which is from one X to another at this Y. */
  async swipe(y: number, ...paths: [number, number][]) {
    const fingers = await this.page.context().newCDPSession(this.page);
    for (const share of [0, 0.3, 0.6, 1]) {
      const touchPoints = paths.map(([from, to], id) => ({ id, x: from + share * (to - from), y }));
      await fingers.send("Input.dispatchTouchEvent", {
        type: share ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await fingers.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /**
   * Call this before a page is opened. Returns a function that gives the text written on its canvases since it was last
   * called. Each piece has the latest box that it took, the colour of the last line before it, and its canvas's size.
   */
  async readCanvases() {
    await this.page.addInitScript(() => {
      const [written, { fillText }] = [new Map(), CanvasRenderingContext2D.prototype];
      Object.assign(window, { written });
      CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        const [place, size] = [this.getTransform(), this.measureText(text)];
        const from = place.transformPoint({ x, y: y - size.actualBoundingBoxAscent });
        const to = place.transformPoint({ x: x + size.width, y: y + size.actualBoundingBoxDescent });
        const box = { left: from.x, top: from.y, right: to.x, bottom: to.y };
        written.set(text, {
          ...box,
          dot: this.strokeStyle,
          width: this.canvas.width,
          height: this.canvas.height,
        });
        fillText.call(this, text, x, y);
      };
    });
    return async () =>
      new Map<string, Writing>(
        await this.page.evaluate("{ const all = [...written]; written.clear(); all }"),
      );
  }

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

type Writing = Record<"left" | "top" | "right" | "bottom" | "width" | "height", number> & { dot: string };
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

/** The colour of a pixel, as CSS has it. */
export function colorAt({ width, data }: Image, x: number, y: number) {
  const at = 4 * (Math.floor(y) * width + Math.floor(x));
  return `#${Buffer.from(data.subarray(at, at + 3)).toString("hex")}`;
}
