// Video, drawn frame by frame. However slow the computer, no frame is dropped.

import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  type VideoCodec,
  WebMOutputFormat,
} from "mediabunny";

import { Fault } from "../log/fault";
import type { View } from "../stage/view";
import { offscreen } from "./offscreen";

const MOST_FRAMES = 100_000;
const CODECS: Record<VideoSettings["format"], VideoCodec[]> = { mp4: ["avc"], webm: ["vp9", "vp8"] };

export interface VideoSettings {
  format: "mp4" | "webm";
  width: number;
  height: number;
  /** Frames in a second of video. */
  rate: number;
  /** Seconds of replay in a second of video. */
  speed: number;
  range: [number, number];
}

/** From one end of the range up to the other. */
export function countFrames({ range: [from, to], rate, speed }: VideoSettings): number {
  return Math.floor(((to - from) * rate) / Math.abs(speed) + 1e-6) + 1;
}

export async function video(
  view: View,
  settings: VideoSettings,
  report: (share: number) => void,
  stop: AbortSignal,
): Promise<Blob> {
  const { format, width, height, rate, speed, range } = settings;
  const count = countFrames(settings);
  if (speed === 0) throw new Fault("At a speed of 0 nothing moves. Set another speed.");
  if (!(rate >= 1 && rate <= 240)) throw new Fault("The frame rate must be from 1 to 240.");
  if (count > MOST_FRAMES) throw new Fault(`That is ${count} frames, and the limit is ${MOST_FRAMES}.`);
  if (width % 2 !== 0 || height % 2 !== 0) throw new Fault("A video's width and height must be even.");

  return offscreen(width, height, async (draw) => {
    const codec = await getFirstEncodableVideoCodec(CODECS[format], { width, height });
    if (!codec) {
      const advice = isSecureContext
        ? "Try the other format, or a smaller size."
        : "Open this page by https.";
      throw new Fault(`This browser cannot make that video. ${advice}`);
    }
    const container =
      format === "mp4" ? new Mp4OutputFormat({ fastStart: "in-memory" }) : new WebMOutputFormat();
    const output = new Output({ format: container, target: new BufferTarget() });
    const source = new CanvasSource(draw(view), { codec, quality: new Quality("high") });
    output.addVideoTrack(source, { frameRate: rate });
    try {
      await output.start();
      for (let frame = 0; frame < count; frame++) {
        stop.throwIfAborted();
        draw({ ...view, time: range[speed > 0 ? 0 : 1] + (frame * speed) / rate });
        await source.add(frame / rate, 1 / rate);
        report((frame + 1) / count);
        await breathe();
      }
      await output.finalize();
    } finally {
      if (output.state !== "finalized") await output.cancel();
    }
    return new Blob([output.target.buffer ?? ""], { type: container.mimeType });
  });
}

/** Lets the page answer the user. A timer would not do: in a hidden tab it waits a second or more. */
function breathe(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null);
  return new Promise((resolve) => (port2.onmessage = resolve)).finally(() => port2.close());
}
