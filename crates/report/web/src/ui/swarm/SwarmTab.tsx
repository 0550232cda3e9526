import type { VNode } from "preact";

import { shownLayers, tonesOf } from "../../map/ground";
import { swatchOf } from "../../map/swatches";
import { frameAt, type Replay } from "../../replay/replay";
import type { Player } from "../../state/player";
import { kindsOf, outlineOf } from "../../swarm/livery";
import { idOf, nameOfRover } from "../../swarm/rovers";
import type { Layer, Swarm } from "../../swarm/unpack";
import { brief, Field } from "../controls";
import { RoverDetails } from "./RoverDetails";

interface Props {
  player: Player;
  replay: Replay;
  swarm: Swarm;
}

/** A live view fetches the readings of whichever rover is selected. */
export function SwarmTab({ isLive = false, ...props }: Props & { isLive?: boolean }): VNode {
  const { player, swarm } = props;
  const id = idOf(player.selected.value);
  return (
    <>
      <Count {...props} />
      <ul class="kinds" aria-label="Groups and roles">
        {kindsOf(swarm).map(({ label, color, shape }) => (
          <li>
            <svg viewBox="-1.2 -1.2 2.4 2.4" aria-hidden="true">
              <path d={outlineOf(shape)} fill={color} />
            </svg>
            {label}
          </li>
        ))}
      </ul>
      {swarm.layers.length > 0 && <h2>Layers</h2>}
      {swarm.layers.map((layer) => (
        <LayerSwitch key={layer.index} {...props} layer={layer} />
      ))}
      <h2>Rover</h2>
      <Field label="Id">
        <IdInput player={player} id={id} />
      </Field>
      {id === undefined ? (
        <p class="hint">Click a rover or type its id, to see what it senses and says.</p>
      ) : (
        <RoverDetails {...props} id={id} isLive={isLive} />
      )}
    </>
  );
}

function Count({ player, replay, swarm }: Props): VNode {
  const count = swarm.crowds[Math.floor(frameAt(replay, player.clock.time.value))].ids.length;
  return (
    <h2>
      {count.toLocaleString("en")} {count === 1 ? "rover" : "rovers"}{" "}
      <span class="hint">
        on {swarm.torus && "a torus of "}
        {swarm.size.join("\u00a0×\u00a0")}&nbsp;m
      </span>
    </h2>
  );
}

function LayerSwitch(props: Props & { layer: Layer }): VNode {
  const [{ player }, { name, holds, peak, cell }] = [props, props.layer];
  const notes = [
    holds === "walls" || holds === "colours" ? holds : `up to ${brief(peak)}`,
    ...(cell > 1 ? [`in cells of ${cell} m`] : []),
  ];
  return (
    <label class="field layer">
      <LayerSwatch {...props} />
      <span>
        {name} <span class="hint">{notes.join(", ")}</span>
      </span>
      <input
        type="checkbox"
        aria-label={name}
        checked={!player.chart.value.hidden.includes(name)}
        onChange={() => player.toggleLayer(name)}
      />
    </label>
  );
}

function LayerSwatch({ player, replay, swarm, layer }: Props & { layer: Layer }): VNode {
  const shown = shownLayers(swarm, frameAt(replay, player.clock.time.value), player.chart.value.hidden);
  const bands = swatchOf(layer, shown, tonesOf(player.scenery.value)).map(
    (color, index, { length }) => `${color} 0 ${(100 * (index + 1)) / length}%`,
  );
  return <span class="swatch" style={{ background: `linear-gradient(90deg, ${bands.join()})` }} />;
}

/** It is left alone while it is typed in, however often the panel is drawn. */
function IdInput({ player, id }: { player: Player; id?: number }): VNode {
  const show = (input: HTMLInputElement | null): void => {
    if (input && input !== document.activeElement) input.value = String(id ?? "");
  };
  const enter = ({ valueAsNumber }: HTMLInputElement): void => {
    const name = nameOfRover(valueAsNumber);
    player.selected.value = idOf(name) === undefined ? undefined : name;
  };
  return <input type="number" min={0} step={1} ref={show} onInput={(event) => enter(event.currentTarget)} />;
}
