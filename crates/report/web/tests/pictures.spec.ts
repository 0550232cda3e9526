// Videos, pictures and figures, read back by FFmpeg and by a QR reader.

import { execFileSync } from "node:child_process";

import jsQR from "jsqr";
import { PNG } from "pngjs";

import { expect, test } from "./desk";
import { GREEN, RED, rolling } from "./logs";
import { blot } from "./viewer";

const STILL_CAMERA = "#follow=nothing&camera=0,5,1&draw=";

for (const [format, codec, speed] of [
  ["MP4", "h264", 1],
  ["WebM", "vp9", -0.5],
] as const) {
  test(`each frame of a video in ${format} shows its exact time`, async ({ desk, viewer }) => {
    const [width, height, rate, range] = [480, 270, 10, [0.5, 1.5]];
    await viewer.open(`${desk.page({ "log.json": rolling() })}${STILL_CAMERA}&speed=${speed}&range=${range}`);
    await viewer.tab("Export");
    await viewer.enter({ Width: width, Height: height, "Frames a second": rate });
    const path = desk.write("video", await viewer.export(format));

    const probe = [
      "-v",
      "error",
      "-of",
      "json",
      "-show_entries",
      "stream=codec_name,width,height:frame=pts_time",
      path,
    ];
    const { streams, frames } = JSON.parse(execFileSync("ffprobe", probe, { encoding: "utf8" }));
    const count = rate / Math.abs(speed) + 1;
    expect(streams).toMatchObject([{ codec_name: codec, width, height }]);
    expect(frames.map((it) => Number(it.pts_time))).toEqual(
      Array.from({ length: count }, (_, it) => expect.closeTo(it / rate, 3)),
    );

    const pixels = execFileSync(
      "ffmpeg",
      ["-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgba", "-"],
      { maxBuffer: 1e9 },
    );
    for (const frame of [0, 1, 4, count - 1]) {
      await viewer.seek(Number((range[speed > 0 ? 0 : 1] + (frame * speed) / rate).toFixed(3)));
      const still = blot(PNG.sync.read(await viewer.export("PNG")), "red");
      const filmed = blot({ width, height, data: pixels.subarray(4 * width * height * frame) }, "red");
      // From one frame to the next the ball goes at least 5 pixels.
      expect(Math.abs(filmed.x - still.x) * width).toBeLessThan(1);
    }
  });
}

test("a video can be cancelled, and a size that cannot be made is refused", async ({ desk, viewer }) => {
  await viewer.open(`${desk.page({ "log.json": rolling() })}#speed=0.05`);
  await viewer.tab("Export");
  await viewer.enter({ Width: 320, Height: 180 });
  await viewer.button("MP4").click();
  await viewer.button("Cancel").click();
  await expect(viewer.button("MP4")).toBeEnabled();
  await expect(viewer.alert).toBeHidden();
  for (const [width, button, words] of [
    [321, "MP4", "must be even"],
    [9000, "PNG", "from 16 to 8192"],
  ] as const) {
    await viewer.enter({ Width: width });
    await viewer.button(button).click();
    await expect(viewer.alert).toContainText(words);
  }
});

test("a PNG has the size that was asked for, and the view that is on the screen", async ({
  desk,
  viewer,
}) => {
  await viewer.open(
    `${desk.page({ "log.json": rolling() })}#t=0.7&camera=40,30,1.3,0.1,0,0&follow=nothing&draw=`,
  );
  await viewer.tab("Export");
  const screen = await viewer.picture();
  await viewer.enter({ Width: 3 * screen.width, Height: 3 * screen.height });
  const picture = PNG.sync.read(await viewer.export("PNG"));
  expect([picture.width, picture.height]).toEqual([3 * screen.width, 3 * screen.height]);
  for (const colour of ["red", "blue"] as const) {
    const { x, y, share } = blot(screen, colour);
    expect(blot(picture, colour)).toEqual({
      x: expect.closeTo(x),
      y: expect.closeTo(y),
      share: expect.closeTo(share, 3),
    });
  }
});

test("a filmstrip has a row of moments for each replay, and a QR code that opens them", async ({
  desk,
  viewer,
}) => {
  desk.page({ "a.json": rolling(), "b.json": rolling(2, GREEN) });
  await viewer.open(`${await desk.host()}page.html${STILL_CAMERA}`);
  await viewer.tab("Export");
  await viewer.enter({ Width: 1600, Height: 1200, Panels: 4, Columns: 4 });
  const strip = PNG.sync.read(await viewer.export("Filmstrip"));
  expect(strip.width).toBe(1600);
  for (const [colour, rows] of [
    ["red", { bottom: 0.5 }],
    ["green", { top: 0.5 }],
  ] as const) {
    const places = [0, 1, 2, 3].map(
      (it) => 4 * blot(strip, colour, { left: it / 4, right: (it + 1) / 4, ...rows }).x - it,
    );
    const stride = (places[3] - places[0]) / 3;
    expect(stride).toBeGreaterThan(0.1);
    expect(places).toEqual(places.map((_, it) => expect.closeTo(places[0] + it * stride, 1.7)));
  }

  await viewer.control("With a QR code").check();
  const coded = PNG.sync.read(await viewer.export("Filmstrip"));
  const link = jsQR(new Uint8ClampedArray(coded.data), coded.width, coded.height)!.data;
  expect(link).toBe((await viewer.link()).replace("t=0&", ""));
});

test("the strips of a filmstrip have one scale", async ({ desk, viewer }) => {
  const ball = (size: number, material: object) => ({
    timeStep: 1,
    objects: [{ name: "it", mesh: "sphere", scale: [size, size, size], translation: [0, size, 0], material }],
    frames: [{}, {}],
  });
  await viewer.open(`${desk.page({ "a.json": ball(1, RED), "b.json": ball(2, GREEN) })}#draw=`);
  await viewer.tab("Export");
  await viewer.enter({ Width: 600, Height: 400, Panels: 1 });
  const strip = PNG.sync.read(await viewer.export("Filmstrip"));
  expect(blot(strip, "green").share / blot(strip, "red").share).toBeCloseTo(4, 0);
});
