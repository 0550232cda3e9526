import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { MathUtils } from "three";

import { frameAt, type Replay } from "../../replay/replay";
import type { Player } from "../../state/player";
import { capacityOf, type Group } from "../../swarm/header";
import { nameOfRole } from "../../swarm/livery";
import { type Message, messagesOf, nameOfRover, roverAt, type Signals } from "../../swarm/rovers";
import type { Crowd, Swarm } from "../../swarm/unpack";
import { brief } from "../controls";

/** Of the stretches of ids whose sensors were recorded, this many are named. */
const MOST_STRETCHES = 4;
const MOST_LINES = 8;

/** All is as of the last frame, so that the figures can be read while it plays. */
export function RoverDetails(props: {
  player: Player;
  replay: Replay;
  swarm: Swarm;
  id: number;
  isLive: boolean;
}): VNode {
  const { player, replay, swarm, id } = props;
  const frame = Math.floor(frameAt(replay, player.clock.time.value));
  const crowd = swarm.crowds[frame];
  // There may be hundreds of readings, and they change far less often than the clock.
  const [rover, lists] = useMemo(() => {
    const found = roverAt(swarm, frame, id);
    return [
      found,
      found?.signals && <SignalLists group={swarm.groups[found.group]} signals={found.signals} />,
    ];
  }, [crowd, id]);
  if (!rover) return <p class="hint">Rover {id} is not on the map at this moment.</p>;
  const group = swarm.groups[rover.group];
  const follow = `object:${nameOfRover(id)}`;
  const isFollowed = player.follow.value === follow;
  const role = group.effectors.includes("role") ? [nameOfRole(group.roles, rover.role)] : [];
  return (
    <section aria-label="Selected rover">
      <div class="row">
        <p class="whereabouts">
          <b>{[group.name, ...role, ...(rover.isLaden ? ["laden"] : [])].join(", ")}</b>
          <br />
          at{" "}
          <output aria-label="Position" aria-live="off">
            {rover.x.toFixed(1)}, {rover.y.toFixed(1)}
          </output>{" "}
          m, heading {MathUtils.radToDeg(rover.heading).toFixed(0)}°
        </p>
        <button aria-pressed={isFollowed} onClick={() => player.startFollowing(isFollowed ? "auto" : follow)}>
          Follow
        </button>
      </div>
      {lists ?? <p class="hint">{props.isLive ? "Its readings are on their way." : absence(crowd)}</p>}
    </section>
  );
}

function absence({ ids, watched }: Crowd): string {
  const stretches: [number, number][] = [];
  for (const id of Array.from(watched, (place) => ids[place])) {
    const last = stretches.at(-1);
    if (last?.[1] === id - 1) last[1] = id;
    else stretches.push([id, id]);
  }
  const named = stretches
    .slice(0, MOST_STRETCHES)
    .map(([from, to]) => (from < to ? `${from} to ${to}` : from));
  const others = `${named.join(", ")}${stretches.length > MOST_STRETCHES ? " and more" : ""}`;
  return `Its sensors and messages were not recorded.${others && ` There was room for those of ${others}.`}`;
}

function SignalLists({ group, signals: { readings, commands } }: { group: Group; signals: Signals }): VNode {
  const inboxes = readings.map(({ sensor, values }) => messagesOf(sensor, values));
  const heard = inboxes.flatMap((messages) => messages ?? []);
  const slots = group.sensors.reduce((sum, it) => sum + capacityOf(it), 0);
  const send = group.effectors.indexOf("send");
  const words = [...commands].filter((_, index) => group.effectors[index].startsWith("word."));
  const plain = readings.filter((_, index) => !inboxes[index]);
  return (
    <>
      {send >= 0 && (
        <>
          <h2>Sent</h2>
          <p class="words" aria-label="Sent">
            {commands[send] > 0 ? spoken(words) : <span class="hint">Nothing</span>}
          </p>
        </>
      )}
      {slots > 0 && <Heard messages={heard} slots={slots} />}
      <h2>Commands</h2>
      <Values name="Commands" labels={group.effectors} values={[...commands]} />
      {plain.length > 0 && <h2>Readings</h2>}
      <Values
        name="Readings"
        labels={plain.flatMap(({ sensor }) => sensor.labels)}
        values={plain.flatMap(({ values }) => [...values])}
      />
    </>
  );
}

/** It has a line for each message that there could be, so that what follows it does not jump about. */
function Heard({ messages, slots }: { messages: Message[]; slots: number }): VNode {
  return (
    <>
      <h2>Heard</h2>
      <ul class="words" aria-label="Heard" style={{ "--lines": Math.min(slots, MOST_LINES) }}>
        {messages.map(({ forward, left, words }) => (
          <li>
            <span class="hint">From {Math.hypot(forward, left).toFixed(1)} m:</span> {spoken(words)}
          </li>
        ))}
        {messages.length === 0 && <li class="hint">Nothing</li>}
      </ul>
    </>
  );
}

/** A bar reaches its end at 1 or -1. */
function Values({ name, labels, values }: { name: string; labels: string[]; values: number[] }): VNode {
  return (
    <ul aria-label={name}>
      {labels.map((label, index) => {
        const end = 50 + 50 * MathUtils.clamp(values[index], -1, 1);
        return (
          <li class="sensor">
            <span>{label}</span>
            <span
              class="bar"
              style={{ "--from": `${Math.min(end, 50)}%`, "--to": `${Math.max(end, 50)}%` }}
            />
            <span class="value">
              {Number.isInteger(values[index]) ? values[index] : brief(values[index])}
            </span>
          </li>
        );
      })}
    </ul>
  );
}

/** A whole number may be a name, and keeps all its figures. */
function spoken(words: number[]): string {
  return (
    words.map((word) => (Number.isInteger(word) ? word : Number(word.toPrecision(4)))).join(", ") ||
    "A message of no words"
  );
}
