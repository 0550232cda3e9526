import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { Renderer } from "../stage/renderer";
import type { Player } from "../state/player";
import { steer } from "./pointer";
import { animate } from "./animation";

/** With an `aspect`, the picture has that shape, and lies on a mat. */
export function Screen({
  player,
  aspect,
  onPickRover,
}: {
  player: Player;
  aspect?: number;
  onPickRover: () => void;
}): VNode {
  const [picture, overlay] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const [hasFailed, setFailed] = useState(false);
  useLayoutEffect(() => {
    const context = overlay.current?.getContext("2d");
    if (!picture.current || !context) return;
    try {
      const renderer = new Renderer(picture.current, hasGraphicsCard());
      animate(player, renderer, context);
      steer(player, renderer, onPickRover);
    } catch {
      setFailed(true);
    }
  }, []);
  return (
    <div class={aspect ? "screen matted" : "screen"} style={{ "--aspect": aspect }}>
      <canvas ref={picture} role="img" aria-label="The replay" />
      <canvas ref={overlay} class="overlay" />
      {hasFailed && (
        <p class="faults" role="alert">
          This browser cannot draw in 3D. The viewer needs WebGL 2.
        </p>
      )}
    </div>
  );
}

/** A remote desktop or a virtual machine often has none, and its processor does the drawing. */
function hasGraphicsCard(): boolean {
  const context = new OffscreenCanvas(1, 1).getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const name: unknown = context?.getParameter(
    context.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER,
  );
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return typeof name === "string" && !/swiftshader|llvmpipe|software|basic render/i.test(name);
}
