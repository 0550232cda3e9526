// The controls of a live view, which take the place of the player's.

import { Focus, Pause, Play, RotateCcw, StepForward } from "lucide-preact";
import type { VNode } from "preact";

import type { Watcher } from "../../live/watcher";
import type { Player } from "../../state/player";
import { brief, IconButton } from "../controls";
import { Measures } from "../Measures";
import { SwarmTab } from "./SwarmTab";

const SPEEDS = [0.2, 1, 5, 25];

interface Props {
  player: Player;
  watcher: Watcher;
}

/** Over the picture: why the trial is not running. */
export function LiveNotice({ watcher }: { watcher: Watcher }): VNode {
  const phase = watcher.phase.value;
  const again = <button onClick={() => void watcher.start()}>Run it again</button>;
  if (phase === "failed") {
    return (
      <div class="faults" role="alert">
        <p>{watcher.fault.value}</p>
        {again}
      </div>
    );
  }
  return (
    <div class="notice" role="status" hidden={phase !== "loading" && phase !== "ended"}>
      {phase === "loading" && <p>Setting up…</p>}
      {phase === "ended" && (
        <div class="row">
          <p>{watcher.answer.value?.ending}</p>
          {again}
        </div>
      )}
    </div>
  );
}

export function LivePanel({ player, watcher, isHidden }: Props & { isHidden: boolean }): VNode {
  const replay = player.current.value?.replay;
  return (
    <aside class="drive" aria-label="Swarm" hidden={isHidden}>
      <section aria-label="Measures">
        <Measures values={watcher.answer.value?.measures ?? {}} isOfSwarm />
      </section>
      {replay?.log.swarm && !isHidden && (
        <div class="live">
          <SwarmTab player={player} replay={replay} swarm={replay.log.swarm} isLive />
        </div>
      )}
    </aside>
  );
}

export function LiveBar({ player, watcher }: Props): VNode {
  const isRunning = watcher.phase.value === "running";
  const [time, { seconds, timestep }] = [watcher.answer.value?.time ?? 0, watcher.trial];
  const [decimals, reached] = [timestep < 0.1 ? 2 : 1, watcher.reached.value];
  return (
    <footer class="drive">
      <div class="transport">
        <IconButton
          icon={isRunning ? Pause : Play}
          label={isRunning ? "Pause" : "Go"}
          shortcut="Space"
          onClick={() => watcher.toggle()}
        />
        <IconButton icon={StepForward} label="One step" shortcut="→" onClick={() => watcher.step()} />
        <IconButton
          icon={RotateCcw}
          label="Start again"
          shortcut="Backspace"
          onClick={() => void watcher.start()}
        />
        <span class="readout">
          <span role="timer">
            {time.toFixed(decimals)}
            <span class="hint roomy"> / {seconds.toFixed(decimals)}</span> s
          </span>
          <progress class="roomy" aria-label="Trial" max={seconds} value={time} />
          <span class="hint roomy reached">
            {isRunning && reached !== undefined && `reaches ${brief(reached)}×`}
          </span>
        </span>
        <div class="speeds" role="group" aria-label="Speed">
          {SPEEDS.map((speed) => (
            <button
              aria-pressed={speed === watcher.speed.value}
              onClick={() => (watcher.speed.value = speed)}
            >
              {speed}×
            </button>
          ))}
        </div>
        <IconButton icon={Focus} label="Reset camera" shortcut="R" onClick={() => player.resetCamera()} />
      </div>
    </footer>
  );
}
