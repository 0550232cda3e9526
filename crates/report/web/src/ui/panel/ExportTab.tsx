import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { picture } from "../../export/offscreen";
import { filmstrip } from "../../export/filmstrip";
import { gltf } from "../../export/gltf";
import { log } from "../../export/log";
import { save } from "../../export/save";
import { countFrames, type VideoSettings, video } from "../../export/video";
import { messageOf } from "../../log/fault";
import type { Styled } from "../../replay/replay";
import { hasAddress, hasToken, linkTo } from "../../state/link";
import type { Player } from "../../state/player";
import { NumberField, Switch } from "../controls";
import type { Panels } from "../panels";
import { whyNotPublic } from "../ShareDialog";

/** An export under way. */
interface Work {
  stop: AbortController;
  /** How much of it is done, if that is known. */
  share?: number;
}

export function ExportTab({
  player,
  size,
  styled,
}: {
  player: Player;
  size: Panels["exportSize"];
  styled: Styled;
}): VNode {
  const { clock } = player;
  const [settings, setSettings] = useState({ rate: 30, panels: 6, columns: 3 });
  const [hasCode, setHasCode] = useState(false);
  const [work, setWork] = useState<Work>();
  const [fault, setFault] = useState<string>();
  const [{ width, height }, { rate, panels, columns }] = [size.value, settings];
  const [range, speed] = [clock.range.value, clock.speed.value];
  const take = (format: VideoSettings["format"]): VideoSettings => ({
    format,
    width,
    height,
    rate,
    speed,
    range,
  });

  const run = async (ending: string, make: (stop: AbortController) => Promise<Blob>): Promise<void> => {
    if (work) return;
    const stop = new AbortController();
    setWork({ stop });
    setFault(undefined);
    try {
      save(await make(stop), styled.replay, ending);
    } catch (error) {
      if (!stop.signal.aborted) setFault(messageOf(error));
    }
    setWork(undefined);
  };
  const action = (label: string, ending: string, make: (stop: AbortController) => Promise<Blob>): VNode => (
    <button aria-disabled={work !== undefined} onClick={() => void run(ending, make)}>
      {label}
    </button>
  );
  const film = (format: VideoSettings["format"]) => (stop: AbortController) => {
    // The screen would take half of the graphics card.
    clock.isPlaying.value = false;
    return video(player.view.value, take(format), (share) => setWork({ stop, share }), stop.signal);
  };
  const strip = (): Promise<Blob> => {
    const link = hasCode ? linkTo(player, false) : undefined;
    return filmstrip(player.view.value, { width, height, panels, columns, range, link });
  };
  const editedLog = async (): Promise<Blob> => {
    const file = await log(styled, player.scene.value);
    player.noteSaved(styled);
    return file;
  };
  const setting = (label: string, key: keyof typeof settings): VNode => (
    <NumberField
      label={label}
      step={1}
      value={settings[key]}
      onChange={(value) => setSettings({ ...settings, [key]: value })}
    />
  );
  const side = (label: string, key: "width" | "height"): VNode => (
    <NumberField
      label={label}
      step={1}
      value={size.value[key]}
      onChange={(value) => (size.value = { ...size.value, [key]: value })}
    />
  );
  const mark = (label: string, key: "from" | "to", time: number): VNode => (
    <NumberField
      label={label}
      value={Number(time.toPrecision(5))}
      onChange={(value) => clock.mark(key, value)}
    />
  );

  return (
    <>
      {fault && (
        <p class="refusal" role="alert">
          {fault}
        </p>
      )}
      <div class="pair">
        {side("Width", "width")}
        {side("Height", "height")}
        {mark("From", "from", range[0])}
        {mark("To", "to", range[1])}
      </div>
      <h2>Picture</h2>
      {action("PNG", ".png", () => picture(player.view.value, width, height))}

      <h2>Video</h2>
      {setting("Frames a second", "rate")}
      <div class="row">
        {action("MP4", ".mp4", film("mp4"))}
        {action("WebM", ".webm", film("webm"))}
        {speed !== 0 && rate >= 1 && (
          <span class="hint">
            {countFrames(take("mp4"))} frames at {speed}×
          </span>
        )}
      </div>
      {work?.share !== undefined && (
        <div class="row">
          <progress aria-label="Video" value={work.share} />
          <button onClick={() => work.stop.abort()}>Cancel</button>
        </div>
      )}

      <h2>Figure</h2>
      <div class="pair">
        {setting("Panels", "panels")}
        {setting("Columns", "columns")}
      </div>
      {hasAddress() && !hasToken() && <Switch label="With a QR code" value={hasCode} onChange={setHasCode} />}
      {hasCode && <p class="hint">{whyNotPublic(player)}</p>}
      {action("Filmstrip", "-filmstrip.png", strip)}

      <h2>Animation</h2>
      <div class="row">
        {action("GLB", ".glb", () => gltf(styled, true))}
        {action("glTF", ".gltf", () => gltf(styled, false))}
        {action("Edited log", "-edited.json", editedLog)}
      </div>
    </>
  );
}
