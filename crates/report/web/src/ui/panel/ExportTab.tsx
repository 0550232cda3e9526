import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { picture } from "../../export/darkroom";
import { filmstrip } from "../../export/filmstrip";
import { gltf } from "../../export/gltf";
import { log } from "../../export/log";
import { save } from "../../export/save";
import { countFrames, type Take, video } from "../../export/video";
import { messageOf } from "../../log/fault";
import type { Dressed } from "../../replay/plots";
import { linkTo } from "../../state/link";
import type { Player } from "../../state/player";
import { NumberField, Switch } from "../controls";
import { whyNotPublic } from "../ShareDialog";

/** An export under way. */
interface Work {
  stop: AbortController;
  /** How much of it is done, if that is known. */
  share?: number;
}

export function ExportTab({ player, dressed }: { player: Player; dressed: Dressed }): VNode {
  const { clock } = player;
  const [settings, setSettings] = useState({ width: 1920, height: 1080, rate: 30, panels: 6, columns: 3 });
  const [hasCode, setHasCode] = useState(false);
  const [work, setWork] = useState<Work>();
  const { width, height, rate, panels, columns } = settings;
  const [range, speed] = [clock.range.value, clock.speed.value];
  const take = (format: Take["format"]): Take => ({ format, width, height, rate, speed, range });

  const run = async (ending: string, make: (stop: AbortController) => Promise<Blob>): Promise<void> => {
    const stop = new AbortController();
    setWork({ stop });
    player.library.faults.value = [];
    try {
      save(await make(stop), dressed.replay, ending);
    } catch (error) {
      if (!stop.signal.aborted) player.library.faults.value = [messageOf(error)];
    }
    setWork(undefined);
  };
  const action = (label: string, ending: string, make: (stop: AbortController) => Promise<Blob>): VNode => (
    <button disabled={work !== undefined} onClick={() => void run(ending, make)}>
      {label}
    </button>
  );
  const film = (format: Take["format"]) => (stop: AbortController) => {
    // The screen would take half of the graphics card.
    clock.isPlaying.value = false;
    return video(player.view.value, take(format), (share) => setWork({ stop, share }), stop.signal);
  };
  const strip = (): Promise<Blob> => {
    const link = hasCode ? linkTo(player, false) : undefined;
    return filmstrip(player.view.value, { width, aspect: width / height, panels, columns, range, link });
  };
  const setting = (label: string, key: keyof typeof settings): VNode => (
    <NumberField
      label={label}
      step={1}
      value={settings[key]}
      onChange={(value) => setSettings({ ...settings, [key]: value })}
    />
  );
  const mark = (label: string, key: "from" | "to", time: number): VNode => (
    <NumberField
      label={label}
      value={Number(time.toPrecision(5))}
      onChange={(value) => (clock.marks.value = { ...clock.marks.value, [key]: value })}
    />
  );

  return (
    <>
      <div class="pair">
        {setting("Width", "width")}
        {setting("Height", "height")}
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
        {speed !== 0 && (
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
      <Switch label="With a QR code" value={hasCode} onChange={setHasCode} />
      {hasCode && <p class="hint">{whyNotPublic(player)}</p>}
      {action("Filmstrip", "-filmstrip.png", strip)}

      <h2>Animation</h2>
      <div class="row">
        {action("GLB", ".glb", () => gltf(dressed, true))}
        {action("glTF", ".gltf", () => gltf(dressed, false))}
        {action("Edited log", "-edited.json", () => log(dressed, player.scene.value))}
      </div>
    </>
  );
}
