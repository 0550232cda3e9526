import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { messageOf } from "../log/fault";
import { NumberField } from "../ui/controls";
import type { Searches } from "./data";
import type { Live, Steering } from "./live";

/** Pauses a running study, and changes its searches. `searches` are those of the study file. */
export function Helm({ live, searches }: { live: Live; searches: Searches }): VNode | null {
  const [drafts, setDrafts] = useState<Searches>({});
  const [answer, setAnswer] = useState("");
  const status = live.status.value;
  if (!status?.running) return null;
  const { paused, searches: steered } = status.steering;

  const merged = (...all: Searches[]): Searches =>
    Object.fromEntries(
      Object.keys(searches).map((name) => [
        name,
        Object.assign({}, ...all.map((it) => it[name])) as Record<string, unknown>,
      ]),
    );
  const send = (change: Partial<Steering>, done: string): void => {
    live.steer(change).then(
      () => {
        setAnswer(done);
        if (change.searches) setDrafts({});
      },
      (error: unknown) => setAnswer(`Not done: ${messageOf(error)}`),
    );
  };
  return (
    <section class="helm" aria-label="Steering">
      <div class="row">
        <h2>{paused ? "Paused, from the end of each run's generation" : "Running"}</h2>
        {live.token && (
          <button onClick={() => send({ paused: !paused }, "")}>{paused ? "Go on" : "Pause"}</button>
        )}
      </div>
      {live.token ? (
        <>
          <div class="searches">
            {Object.entries(merged(searches, steered, drafts)).map(([name, settings = {}]) => (
              <fieldset aria-label={name}>
                <legend>{name}</legend>
                {Object.entries(settings).map(
                  ([key, value]) =>
                    typeof value === "number" && (
                      <NumberField
                        label={key}
                        value={value}
                        onChange={(entered) => setDrafts(merged(drafts, { [name]: { [key]: entered } }))}
                      />
                    ),
                )}
              </fieldset>
            ))}
          </div>
          <div class="row">
            <button
              onClick={() =>
                send(
                  { searches: merged(steered, drafts) },
                  "Every run takes these up at its next generation, and stores the change.",
                )
              }
            >
              Apply
            </button>
            <span role="status">{answer}</span>
          </div>
        </>
      ) : (
        <p class="hint">To steer it, open the address that “rabbitstew view” printed.</p>
      )}
    </section>
  );
}
