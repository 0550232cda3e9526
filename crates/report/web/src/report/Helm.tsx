import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";

import { messageOf } from "../log/fault";
import type { Live, Search, Setting, Steering } from "./live";

/** What has been typed in a field and not yet sent. It stays text until then, so that no redrawing can alter it. */
interface Draft {
  population: string;
  key: string;
  text: string;
}

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Pauses a running study, and changes its searches. */
export function Helm({ live, searches }: { live: Live; searches: Search[] }): VNode | null {
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const [answer, setAnswer] = useState("");
  const status = live.status.value;
  if (!status?.running) return null;
  const { paused, searches: wishes } = status.steering;

  const send = async (change: Partial<Steering>, sent: Draft[]): Promise<void> => {
    try {
      await live.steer({ ...change, searches: valuesOf(sent) });
      // Whatever has been typed meanwhile is still a draft.
      setDrafts((now) => now.filter((it) => !sent.includes(it)));
      const values = sent.map((it) => `${it.key} = ${Number(it.text)} for ${it.population}`);
      setAnswer(sent.length > 0 ? `Sent ${values.join(", ")}.` : "");
    } catch (error) {
      setAnswer(`Not done: ${messageOf(error)}`);
    }
  };
  const field = (population: string, setting: Setting): VNode => {
    const isOwn = (it: Draft): boolean => it.population === population && it.key === setting.key;
    const type = (text: string): void => {
      setDrafts((now) => [...now.filter((it) => !isOwn(it)), { population, key: setting.key, text }]);
      setAnswer("");
    };
    const [wish, draft] = [wishes[population]?.[setting.key], drafts.find(isOwn)?.text];
    return <SettingField key={setting.key} setting={setting} wish={wish} draft={draft} onType={type} />;
  };
  return (
    <form
      class="helm"
      aria-label="Steering"
      onSubmit={(event) => {
        event.preventDefault();
        void send({}, drafts);
      }}
    >
      <div class="row">
        <h2>{paused ? "Paused, from the end of each run's generation" : "Running"}</h2>
        <button type="button" onClick={() => void send({ paused: !paused }, paused ? drafts : [])}>
          {paused ? "Go on" : "Pause"}
        </button>
      </div>
      <div class="searches">
        {searches
          .filter((it) => it.settings.length > 0)
          .map(({ population, settings }) => (
            <fieldset key={population} aria-label={population}>
              <legend>{population}</legend>
              {settings.map((setting) => field(population, setting))}
              <Reach setting={settings[0]} />
            </fieldset>
          ))}
      </div>
      <div class="row">
        <button disabled={drafts.length === 0}>Apply</button>
        <button type="button" disabled={drafts.length === 0} onClick={() => setDrafts([])}>
          Discard
        </button>
        <span role="status">{answer}</span>
      </div>
    </form>
  );
}

/** Shows the `draft`, or else the `wish` that was last sent, or else the value in force, and says how runs differ. */
function SettingField(props: {
  setting: Setting;
  wish?: number;
  draft?: string;
  onType: (text: string) => void;
}): VNode {
  const [{ setting, wish, draft }, id] = [props, useId()];
  const ongoing = setting.values.filter((it) => it.unfinished > 0);
  const held = ongoing.length > 0 ? ongoing : setting.values;
  const value = wish ?? (held.length === 1 ? held[0].value : undefined);
  const others = setting.values.filter((it) => it.value !== value);
  const notes = [
    draft !== undefined && `Not sent yet${value === undefined ? "" : `; it is ${value}`}.`,
    setting.scheduled && "Set by the study's [[changes]].",
    ...others.flatMap((it) => [
      it.unfinished > 0 &&
        `${wish === undefined ? it.value : `Still ${it.value}`} in ${runs(it.unfinished)}${wish === undefined ? "" : ", until the next generation"}.`,
      it.ended > 0 && `${runs(it.ended)} ended with ${it.value}.`,
    ]),
  ];
  return (
    <div class={draft === undefined ? "setting" : "setting draft"}>
      <label class="field">
        <span>{setting.key}</span>
        {/* A field of the type "number" drops the keys that it does not expect, and reads 0,25 as 25. */}
        <input
          type="text"
          autocomplete="off"
          aria-describedby={id}
          readOnly={setting.scheduled || ongoing.length === 0}
          value={draft ?? String(value ?? "")}
          onInput={(event) => props.onType(event.currentTarget.value)}
        />
      </label>
      <p id={id} class="hint">
        {notes.filter(Boolean).join(" ")}
      </p>
    </div>
  );
}

/** Which of a population's runs a change would reach. */
function Reach({ setting: { values } }: { setting: Setting }): VNode {
  const count = (which: "unfinished" | "ended"): number => values.reduce((sum, it) => sum + it[which], 0);
  const [unfinished, ended] = [count("unfinished"), count("ended")];
  if (unfinished === 0) return <p class="hint">It has ended in every run.</p>;
  return ended > 0 ? (
    <p class="flag">
      A change reaches only {unfinished} of {runs(unfinished + ended)}: {ended} {ended === 1 ? "has" : "have"}{" "}
      ended.
    </p>
  ) : (
    <p class="hint">A change reaches each run at its next generation, or at its first.</p>
  );
}

/** Throws if one is not a number. */
function valuesOf(drafts: Draft[]): Steering["searches"] {
  const searches = new Map<string, Record<string, number>>();
  for (const { population, key, text } of drafts) {
    if (!DECIMAL.test(text.trim()) || !Number.isFinite(Number(text)))
      throw new Error(`${key} for ${population} must be a number such as 0.25, not “${text}”`);
    searches.set(population, { ...searches.get(population), [key]: Number(text) });
  }
  return Object.fromEntries(searches);
}

function runs(count: number): string {
  return count === 1 ? "1 run" : `${count} runs`;
}
