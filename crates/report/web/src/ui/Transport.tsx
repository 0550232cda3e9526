import { ChartLine, Focus, Pause, Play, Repeat, StepBack, StepForward } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";

import type { Clock } from "../state/clock";
import type { Player } from "../state/player";
import type { Panels } from "./panels";
import { IconButton, NumberInput } from "./controls";

export function Transport({ player, panels }: { player: Player; panels: Panels }): VNode {
  const { clock } = player;
  const isPlaying = clock.isPlaying.value;
  return (
    <footer>
      <Scrubber clock={clock} />
      <div class="transport">
        <IconButton icon={StepBack} label="Previous frame" shortcut="←" onClick={() => clock.skip(-1)} />
        <IconButton
          icon={isPlaying ? Pause : Play}
          label={isPlaying ? "Pause" : "Play"}
          shortcut="Space"
          onClick={() => clock.toggle()}
        />
        <IconButton icon={StepForward} label="Next frame" shortcut="→" onClick={() => clock.skip(1)} />
        <Readout clock={clock} />
        <input
          class="roomy"
          type="range"
          aria-label="Speed slider"
          min={-clock.fastest.value}
          max={clock.fastest.value}
          step={0.25}
          value={clock.speed.value}
          onInput={(event) => clock.setSpeed(event.currentTarget.valueAsNumber)}
        />
        <span class="speed" title="Speed (↑ and ↓)">
          <NumberInput
            label="Speed"
            value={clock.speed.value}
            step={0.25}
            onChange={(speed) => clock.setSpeed(speed)}
          />
          ×
        </span>
        <IconButton
          icon={Repeat}
          label="Loop"
          shortcut="L"
          pressed={clock.loops.value}
          onClick={() => (clock.loops.value = !clock.loops.value)}
        />
        <IconButton icon={Focus} label="Reset camera" shortcut="R" onClick={() => player.resetCamera()} />
        <IconButton
          icon={ChartLine}
          label="Plots"
          shortcut="P"
          pressed={panels.hasPlots.value}
          onClick={() => panels.togglePlots()}
        />
      </div>
    </footer>
  );
}

/** The clock waits while it is held. */
function Scrubber({ clock }: { clock: Clock }): VNode {
  const wasPlaying = useRef(false);
  const [time, duration] = [clock.time.value, clock.duration.value];
  const [from, to, now] = [...clock.range.value, time].map((it) => `${(100 * it) / (duration || 1)}%`);
  const hold = (): void => {
    wasPlaying.current = clock.isPlaying.value;
    clock.isPlaying.value = false;
  };
  const release = (): void => {
    if (wasPlaying.current) clock.isPlaying.value = true;
    wasPlaying.current = false;
  };
  return (
    <input
      class="scrubber"
      type="range"
      aria-label="Time"
      min={0}
      max={duration}
      step="any"
      value={time}
      style={{ "--from": from, "--to": to, "--now": now }}
      onPointerDown={hold}
      onPointerUp={release}
      onPointerCancel={release}
      onInput={(event) => clock.seek(event.currentTarget.valueAsNumber)}
    />
  );
}

function Readout({ clock }: { clock: Clock }): VNode {
  const [time, step] = [clock.time.value, clock.step.value];
  const decimals = Math.max(2, Math.ceil(-Math.log10(step) - 1e-9));
  return (
    <span class="readout" role="timer">
      {time.toFixed(decimals)}
      <span class="hint roomy"> / {clock.duration.value.toFixed(decimals)}</span> s
      <span class="hint roomy"> · frame {Math.floor(time / step + 1e-3)}</span>
    </span>
  );
}
