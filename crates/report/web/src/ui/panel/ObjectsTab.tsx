import { Eye, EyeOff } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Vector3 } from "three";

import { changesBetween, fromHex, type Look, toHex } from "../../replay/look";
import { type Part, vectorAt } from "../../replay/pose";
import { frameAt, type Replay, type Styled } from "../../replay/replay";
import type { Player } from "../../state/player";
import { ColorField, IconButton, Slider, Swatch, Switch } from "../controls";
import { Filter, MoreHint, narrowed, reveal } from "./Filter";

export function ObjectsTab({ player, styled: { replay, looks } }: { player: Player; styled: Styled }): VNode {
  const [filter, setFilter] = useState("");
  const [isWhole, setWhole] = useState(false);
  const wholes = replay.parts.filter((part) => part.owner === part.index);
  const { listed, more } = narrowed(wholes, filter, (part) => part.label);
  const selected = wholes.find((part) => part.name === player.selected.value);
  const contestant = selected?.contestant === undefined ? undefined : replay.contestants[selected.contestant];

  const change = (applies: (part: Part) => boolean, edit: Partial<Look>): void =>
    player.library.restyle(
      player.focus.value,
      looks.map((look, index) => (applies(replay.parts[index]) ? { ...look, ...edit } : look)),
    );
  const isFellow = (part: Part): boolean => part.contestant === selected?.contestant;
  const edit = (changed: Partial<Look>): void =>
    change(isWhole ? isFellow : (part) => part.owner === selected?.index, changed);
  /** Ticking it passes on what has been changed so far, so the order of ticking and changing does not matter. */
  const tickWhole = (isTicked: boolean, { index }: Part): void => {
    const changed = changesBetween(replay.looks[index], looks[index]);
    setWhole(isTicked);
    if (isTicked && Object.keys(changed).length > 0) change(isFellow, changed);
  };

  return (
    <>
      <Filter count={wholes.length} value={filter} onChange={setFilter} />
      <ul class="list" aria-label="Objects">
        {listed.map(({ index, name, label }) => (
          <li
            key={name}
            aria-current={index === selected?.index}
            ref={index === selected?.index ? reveal : undefined}
          >
            <Swatch color={toHex(looks[index].color)} />
            <button title={label} onClick={() => (player.selected.value = name)}>
              {label}
            </button>
            <IconButton
              icon={looks[index].hidden ? EyeOff : Eye}
              label={`${looks[index].hidden ? "Show" : "Hide"} ${label}`}
              onClick={() => change((part) => part.owner === index, { hidden: !looks[index].hidden })}
            />
          </li>
        ))}
      </ul>
      <MoreHint more={more} />
      {selected ? (
        <section aria-label="Selected object">
          <h2>{selected.label}</h2>
          <Position player={player} replay={replay} part={selected} />
          <LookEditor look={looks[selected.index]} onChange={edit} />
          <Switch
            label={contestant ? `Change all of ${contestant.name}` : "Change the others too"}
            value={isWhole}
            onChange={(isTicked) => tickWhole(isTicked, selected)}
          />
          <button onClick={() => player.startFollowing(`object:${selected.name}`)}>Follow</button>
        </section>
      ) : (
        <p class="hint">Select an object, here or in the picture, to change how it looks.</p>
      )}
      {looks !== replay.looks && (
        <button onClick={() => player.library.restyle(player.focus.value, replay.looks)}>
          Undo all changes
        </button>
      )}
    </>
  );
}

function Position({ player, replay, part }: { player: Player; replay: Replay; part: Part }): VNode {
  const position = vectorAt(part.motion.t, frameAt(replay, player.clock.time.value), new Vector3());
  return (
    <p class="field">
      <span>Position</span>
      <output aria-label="Position" aria-live="off">
        {position
          .toArray()
          .map((it) => it.toFixed(3))
          .join(", ")}
      </output>
    </p>
  );
}

function LookEditor({ look, onChange }: { look: Look; onChange: (edit: Partial<Look>) => void }): VNode {
  const fraction = { min: 0, max: 1, step: 0.01 };
  return (
    <>
      <ColorField
        label="Colour"
        value={toHex(look.color)}
        onChange={(hex) => onChange({ color: fromHex(hex) })}
      />
      <Slider
        label="Opacity"
        {...fraction}
        value={look.opacity}
        onChange={(opacity) => onChange({ opacity })}
      />
      <Slider
        label="Metallic"
        {...fraction}
        value={look.metallic}
        onChange={(metallic) => onChange({ metallic })}
      />
      <Slider
        label="Roughness"
        {...fraction}
        value={look.roughness}
        onChange={(roughness) => onChange({ roughness })}
      />
      <Switch
        label="Visible"
        value={!look.hidden}
        onChange={(isVisible) => onChange({ hidden: !isVisible })}
      />
    </>
  );
}
