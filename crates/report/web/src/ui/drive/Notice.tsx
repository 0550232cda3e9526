import type { VNode } from "preact";

import type { Driver } from "../../drive/driver";
import { Measures } from "../Measures";

/** Over the picture: why the trial is not running, and what can be done next. */
export function Notice({ driver }: { driver: Driver }): VNode {
  const phase = driver.phase.value;
  const watch = <button onClick={() => void driver.watch()}>Watch the replay</button>;
  const again = <button onClick={() => void driver.start()}>Drive again</button>;
  if (phase === "failed") {
    return (
      <div class="faults" role="alert">
        <p>{driver.fault.value}</p>
        {again}
      </div>
    );
  }
  return (
    <div class="notice" role="status" hidden={phase === "running"}>
      {phase === "loading" && <p>Reading…</p>}
      {phase === "waiting" && <p>Press a key or move a slider to begin.</p>}
      {phase === "paused" && (
        <>
          <p>Paused</p>
          <div class="row">
            <button onClick={() => driver.toggle()}>Go on</button>
            {watch}
          </div>
        </>
      )}
      {phase === "ended" && (
        <>
          <Outcome driver={driver} />
          <div class="row">
            {watch}
            {again}
          </div>
        </>
      )}
    </div>
  );
}

function Outcome({ driver }: { driver: Driver }): VNode {
  const ending = driver.moment.value?.ending;
  return (
    <>
      <h2>{ending?.words}</h2>
      <Measures values={ending?.measures ?? {}} isOfSwarm={false} />
    </>
  );
}
