import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { colorOf, type Styled } from "../../replay/replay";
import { captionOf } from "../../stage/overlay";
import type { Layout } from "../../stage/view";
import type { Player } from "../../state/player";
import { Choice, Swatch, worded } from "../controls";
import { Measures } from "../Measures";
import { Filter, MoreHint, narrowed, reveal } from "./Filter";

const LAYOUTS: [Layout, string][] = [
  ["side", "Side by side"],
  ["ghosts", "Ghosts"],
];

export function ReplaysTab({ player }: { player: Player }): VNode {
  const { library } = player;
  const [filter, setFilter] = useState("");
  const [sources, shown, current] = [library.sources.value, library.shown.value, player.current.value];
  const wanted = library.wanted.value;
  const focused = current?.replay.source.name;
  const { listed, more } = narrowed(sources, filter, (source) => source.name);
  return (
    <>
      <Filter count={sources.length} value={filter} onChange={setFilter} />
      <ul class="list" aria-label="Replays">
        {listed.map(({ name }) => (
          <li key={name} aria-current={name === focused} ref={name === focused ? reveal : undefined}>
            <input
              type="checkbox"
              aria-label={`Compare ${name}`}
              title="Show with the others"
              checked={wanted.includes(name)}
              disabled={wanted.length === 1 && wanted[0] === name}
              onChange={() => void player.compare(name)}
            />
            <button title={name} onClick={() => void player.open([name])}>
              {name.replace(/(^|\/)replays\//, "$1").replace(/\.json$/i, "")}
            </button>
          </li>
        ))}
      </ul>
      <MoreHint more={more} />
      {shown.length < 2 && (
        <p class="hint">
          {sources.length > 1 ? "Tick several to compare them." : "Open more files to compare them."}
        </p>
      )}
      {shown.length > 1 && (
        <>
          <Choice
            label="Layout"
            value={player.layout.value}
            options={LAYOUTS}
            onChange={(it) => (player.layout.value = it)}
          />
          <Choice
            label="In focus"
            value={library.names[player.focus.value]}
            options={library.names.map((name, index) => [name, captionOf(shown, index)])}
            onChange={(name) => (player.focused.value = name)}
          />
        </>
      )}
      {current && <Details styled={current} />}
    </>
  );
}

function Details({ styled }: { styled: Styled }): VNode {
  const { replay } = styled;
  const { notes, frames, timeStep, objects, swarm, warnings } = replay.log;
  const { generation, replicate, seed, engine } = notes;
  const facts = {
    generation,
    replicate,
    // JavaScript has rounded any that is greater.
    seed: Number.isSafeInteger(seed) ? seed : undefined,
    engine,
    ...(swarm ? { rovers: swarm.most } : { objects: objects.length }),
    frames,
    step: `${Number(timeStep.toPrecision(4))} s`,
  };
  return (
    <section aria-label="Details">
      {warnings.length > 0 && <h2>Warnings</h2>}
      {warnings.map((warning) => (
        <p key={warning} class="hint">
          {warning}
        </p>
      ))}
      <h2>This replay</h2>
      <Facts facts={facts} />
      {replay.contestants.slice(0, 20).map((contestant, index) => (
        <>
          <h2>
            <Swatch color={colorOf(contestant, styled)} /> {contestant.name}
          </h2>
          <Measures
            values={{
              ...(contestant.score !== undefined && { score: contestant.score.toFixed(3) }),
              ...notes.contestants[index].measures,
            }}
            isOfSwarm={!!swarm}
          />
        </>
      ))}
    </section>
  );
}

function Facts({ facts }: { facts: Record<string, unknown> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, value]) => value != null)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{worded(value)}</dd>
          </div>
        ))}
    </dl>
  );
}
